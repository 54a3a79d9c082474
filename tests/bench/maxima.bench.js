// Each gallery project with all its sizes at their maxima. A tiling is chosen so that it fits, and the run must be `ok`.
import assert from 'node:assert/strict';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { gallery } from '../node/gallery.js';
import { engine, inRoot } from '../node/support.js';
import { inMegabytes } from './support.js';

const TIK_TILES = { m_tiling_size: 128, n_tiling_size: 128, k_tiling_size: 64 };
const TIK = { ...TIK_TILES, m_cycle_times: 4, n_cycle_times: 544, k_cycle_times: 16 };

/** A size here is the most that the kernel's buffers hold. Its maximum is higher, so that one can watch it overflow. */
const SETTINGS = {
  add: { tileNum: 256 },
  add_static: { tileNum: 256 },
  addr_reg: { inner: 8 },
  conv_tik: { H: 24, W: 24 },
  matmul_tik: TIK,
  matmul_tik_py: TIK,
  reduce_across_cores: { blockDim: 48 },
  rms_norm: { columns: 8192 },
  softmax: { columns: 8192 },
};

async function measure(name) {
  const files = diskFiles(inRoot(`kernels/${name}`));
  const { parameters } = (await engine.run(files, {})).manifest;
  const sizes = parameters.filter(({ decidesShape, max }) => decidesShape && max).map((each) => [each.name, each.max]);
  const settings = Object.entries({ ...Object.fromEntries(sizes), ...SETTINGS[name] });
  const set = Object.fromEntries(settings.map(([parameter, value]) => [parameter, String(value)]));
  let bytes;
  const onFinish = (core) => {
    bytes = core.exports.memory.buffer.byteLength;
  };
  const start = performance.now();
  const { report } = await engine.run(files, { set }, { onFinish });
  assert.equal(report.status, 'ok', `${name}: ${report.diagnostics[0]?.message}`);
  return { ours_ms: performance.now() - start, peer: 'it must run', peer_ms: null, note: inMegabytes(bytes) };
}

export const benches = gallery
  .filter(({ manifest }) => Object.values(manifest.parameters ?? {}).some(({ max }) => max))
  .map(({ name }) => ({ name: `${name}_largest`, measure: () => measure(name) }));
