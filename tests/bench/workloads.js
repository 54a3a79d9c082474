// What the benches run. Each takes a scale, by which its work is multiplied.
import { timedProgram } from './support.js';

export const waves = (Values, count) =>
  [0.37, 0.91].map((step) => Values.from({ length: count }, (_, i) => Math.sin(i * step)));

export const call = (kernel, inputBytes, outputBytes) =>
  `timeRuns(${inputBytes}, ${outputBytes}, [&](auto x, auto y, auto z) { ${kernel}; });`;

/** 8 blocks of tiles of 4,096. */
export function add(scale = 1) {
  const length = scale * 2 ** 20;
  const inputs = waves(Float16Array, length);
  const main = call(`add_custom<<<8>>>(x, y, z, {${length}, ${16 * scale}})`, 2 * length, 2 * length);
  return { shape: [length], inputs, files: timedProgram('kernels/add/add.asc', main, inputs) };
}

export function exp() {
  const length = 2 ** 20;
  const inputs = [Float16Array.from({ length }, (_, i) => 8 * Math.sin(i * 0.37))];
  return { shape: [length], inputs, files: timedProgram('tests/bench/exp.asc', 'timeExp();', inputs) };
}

/** The gallery's tiles: 128 x 64 x 128, double buffered. The scale multiplies K. */
export function matmul(scale = 1) {
  const side = 1024;
  const depth = scale * side;
  const inputs = waves(Float16Array, side * depth);
  const [a, b] = inputs;
  const transposed = b.map((_, i) => b[(i % depth) * side + Math.floor(i / depth)]);
  const launch = `matmul_custom<<<8>>>(x, y, z, {${side}, ${depth}, ${side}, 128, 64, 128, 2})`;
  const files = timedProgram('kernels/matmul/matmul.asc', call(launch, 2 * side * depth, 4 * side * side), [
    a,
    transposed,
  ]);
  return { shape: [side, side], inputs, files, options: { defines: ['FACTOR=half'] } };
}

function simt(kernel, threads, outputs) {
  const inputs = waves(Float32Array, threads);
  const launch = `${kernel}<<<${threads / 256}, 256, 0, nullptr>>>((float *)x, (float *)y, (float *)z)`;
  const files = timedProgram('tests/bench/simt/kernels.asc', call(launch, 4 * threads, 4 * outputs), inputs);
  return { kernel, threads, outputs, inputs, files, options: { chip: '950' } };
}

export const simtAdd = (scale = 1) => simt('add', scale * 2 ** 20, scale * 2 ** 20);
export const simtReduce = (scale = 1) => simt('reduce', scale * 2 ** 16, scale * 2 ** 8);
