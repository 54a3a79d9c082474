import type { Core } from './core.ts';
import type { Bytes } from './types.ts';

export interface Tensor {
  name: string;
  role: 'input' | 'output' | 'inout' | 'workspace';
  type: string;
  shape: number[];
  data: Bytes;
  expected?: Bytes;
  /** One byte for each element. */
  wrong?: Bytes;
  unwritten?: Bytes;
}

export function tensorsOf(core: Core): Tensor[] {
  return core.json<Tensor[]>('tensors').map((tensor) => ({
    ...tensor,
    data: core.bytes(`data:${tensor.name}`),
    expected: core.outputs.get(`expected:${tensor.name}`),
    wrong: core.outputs.get(`wrong:${tensor.name}`),
    unwritten: core.outputs.get(`unwritten:${tensor.name}`),
  }));
}
