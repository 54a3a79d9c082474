// One-node ONNX models for the peer, written as protocol buffers by their field numbers in onnx.proto.
import * as ort from 'onnxruntime-web';

ort.env.wasm.numThreads = 1;
ort.env.logLevel = 'error';

const FLOAT16 = 10;

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);
const number = (field, value) => [field << 3, ...varint(value)];
const message = (field, ...parts) => [(field << 3) | 2, ...varint(parts.flat().length), ...parts.flat()];
const text = (field, value) => message(field, [...Buffer.from(value)]);

function valueInfo(field, name, shape) {
  const dimensions = shape.map((extent) => message(1, number(1, extent)));
  return message(field, text(1, name), message(2, message(1, number(1, FLOAT16), message(2, ...dimensions))));
}

/** Returns a function that runs `operator` on half tensors of one shape, and gives the result's elements. */
export async function halfOperator(operator, shape, inputs) {
  const names = inputs.map((_, index) => `x${index}`);
  const node = message(1, ...names.map((name) => text(1, name)), text(2, 'y'), text(4, operator));
  const graph = message(
    7,
    node,
    text(2, 'bench'),
    ...names.map((name) => valueInfo(11, name, shape)),
    valueInfo(12, 'y', shape),
  );
  const session = await ort.InferenceSession.create(
    Uint8Array.from([...number(1, 8), ...graph, ...message(8, number(2, 17))]),
  );
  const feeds = Object.fromEntries(
    inputs.map((values, index) => [names[index], new ort.Tensor('float16', values, shape)]),
  );
  return async () => (await session.run(feeds)).y.data;
}
