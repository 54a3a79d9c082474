// Holds the compiler. It is apart from the run worker, so that Stop leaves it warm.
import { buildProgram } from '../engine/build.ts';
import { Compiler, unpackTar } from '../engine/compiler.ts';
import { messageOf } from '../engine/report.ts';
import type { Bytes, Outcome, Plan } from '../engine/types.ts';
import { type Download, downloadAll } from './download.ts';
import { answer } from './messages.ts';

export interface CompileRequest {
  model: WebAssembly.Module;
  plan: Plan;
  llvm: Download;
  sysroot: Download;
}

export type CompileEvent = { stage: 'downloading'; fraction: number } | { stage: 'compiling' };

let compiler: Compiler | undefined;

async function loadCompiler({ llvm, sysroot }: CompileRequest, emit: (event: CompileEvent) => void): Promise<Compiler> {
  try {
    const [code, archive] = (await downloadAll([llvm, sysroot], (fraction) =>
      emit({ stage: 'downloading', fraction }),
    )) as [Bytes, Bytes];
    return new Compiler(await WebAssembly.compile(code), unpackTar(archive));
  } catch (error) {
    throw new Error(`the compiler could not be loaded: ${messageOf(error)}`);
  }
}

answer<CompileRequest, Outcome<Bytes>, CompileEvent>(async (request, emit) => {
  compiler ??= await loadCompiler(request, emit);
  emit({ stage: 'compiling' });
  return buildProgram(request.model, compiler, request.plan);
});
