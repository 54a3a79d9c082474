// The kernel and settings for each row of measurements.csv, from the row's description.
//
// `scale` marks a row that is run at a fraction of its size, and whose time is multiplied back. `executes` marks one
// whose own code reads data, so that --timing-only cannot run it. `ticksPerUs` marks one that is published as timer
// ticks around its vector work.

const VECTOR_CORES = { '910b': 48, 950: 64 };
const CUBE_CORES = { '910b': 24, 950: 32 };
const SQUARE = 8192 * 8192;

/** `cases` maps each case's name to its settings, on top of `shared`. */
const rowsOf = (family, chip, kernel, shared, cases) =>
  Object.entries(cases).map(([name, own]) => {
    const { scale = 1, executes = false, ticksPerUs, ...settings } = { ...shared, ...own };
    return { family, chip, name, kernel, settings, scale, executes, ticksPerUs };
  });

const add = (family, chip, cases) => rowsOf(family, chip, 'add', { length: SQUARE, cores: VECTOR_CORES[chip] }, cases);
const oneCore = { cores: 1, tile: 4096 };
const byScalar = { ...oneCore, byScalar: 1, length: SQUARE / 256, scale: 256, executes: true };

const MATRIX = { rows: 12288, columns: 12288 };
const toUb = (family, chip, cases) => rowsOf(family, chip, 'copy', { ...MATRIX, cores: VECTOR_CORES[chip] }, cases);
const toL1 = (chip, cases) =>
  rowsOf('copy_gm_l1', chip, 'copy', { ...MATRIX, cores: CUBE_CORES[chip], toL1: 1 }, cases);
const tile = (tileRows, tileColumns, more) => ({ tileRows, tileColumns, ...more });
const fourTimes = tile(64, 1024, { passes: 4 });
const inSlices = { ...fourTimes, slices: 4 };
const byAll = (rows, tileRows, rotated) => tile(tileRows, 64, { rows, columns: 512, shared: 1, rotated });

const BASE = { '910b': { baseM: 128, baseN: 256 }, 950: { baseM: 256, baseN: 256 } };
const matmul = (family, chip, cases) =>
  rowsOf(family, chip, 'matmul', { m: 8192, n: 8192, k: 8192, cores: CUBE_CORES[chip], ...BASE[chip] }, cases);
const part = (partM, partN, more) => ({ partM, partN, ...more });
const alone = (scale, more) => part(8192, 8192, { cores: 1, m: 8192 / scale, scale, ...more });
const deep = (stepA, more) => ({ stepA, stepB: 4, l1Buffers: 2, ...more });
const flagged = (stepA, more) => deep(stepA, { unitFlag: 1, ...more });
const cubed = (side) => part(side / 4, side / 6, deep(4, { m: side, n: side, k: side, floatOutput: 1 }));
const [MDL, CONSTANT, CONSTANT_WITH_UNIT_FLAG] = [1, 2, 3];
const library = (chip, cases) =>
  matmul('matmul_highlevel', chip, cases).map((row) => ({ ...row, kernel: 'matmul_library' }));
const packed = (template, stepA) => ({ template, stepA, stepB: 4 });
const guide = (shared, cases) =>
  rowsOf('guide_matmul', '910b', 'matmul_library', { cores: 24, ...BASE['910b'], ...shared }, cases);

const places = (src0, src1, dst, more) => ({ src0, src1, dst, ...more });
const byBlocks = (blockStride, repeatStride) => ({ byBlocks: 1, blockStride, repeatStride });
const fractals = (chip) =>
  rowsOf(
    'nd2nz_bank',
    chip,
    'banks',
    { side: 8192, cores: VECTOR_CORES[chip] },
    { 1: { stride: 144 }, 2: { stride: 145 } },
  );

const gelu = (family, chip, cases) =>
  rowsOf(family, chip, 'gelu', { length: SQUARE, cores: VECTOR_CORES[chip] }, cases);

const simt = (family, shared, cases) => rowsOf(family, '950', 'simt', { executes: true, ...shared }, cases);
const transpose = (family, cases) => rowsOf(family, '950', 'transpose', { executes: true, blocks: 64 }, cases);
const grid = (blocks, threads, more) => ({ blocks, threads, ...more });
const element = (elementBytes, alignment) => ({ elementBytes, alignment: Math.min(alignment, 8) });
const counters = (counterBytes, addresses) => grid(48, 256, { counterBytes, addresses });
const used = (settings) => ({ ...settings, usesOld: 1 });
const divide = (family, shared, cases) => rowsOf(family, '950', 'divide', { executes: true, ...shared }, cases);

function gathers(family, table, first) {
  const large = [1024, 64, 32].map((blocks) => grid(blocks, 2048, { count: 2097152 }));
  const small = [4, 8, 16, 32, 64].map((blocks) => grid(blocks, Math.min(16384 / blocks, 2048), { count: 16384 }));
  return simt(family, { table }, Object.fromEntries([...large, ...small].map((each, i) => [first + i, each])));
}

/** The chips' parameters were chosen with these rows in view. */
export const calibrated = {
  add: [
    ...add('add', '910b', {
      0: byScalar,
      1: oneCore,
      2: { tile: 4096 },
      4: { tile: 16384, buffers: 2 },
      5: { tile: 16384, buffers: 2, bypass: 1 },
      6: { tile: 16256, buffers: 2, bypass: 1 },
    }),
    ...add('add', '950', { 0: byScalar, 1: oneCore, 3: { tile: 21760 }, 5: { tile: 21760, buffers: 2, bypass: 1 } }),
  ],
  copy: [
    ...toUb('copy_gm_ub', '910b', {
      1: tile(1, 64),
      3: tile(64, 1024),
      5: fourTimes,
      7: byAll(6144, 128, 0),
      8: byAll(6144, 128, 1),
    }),
    ...toUb('copy_gm_ub', '950', {
      1: tile(1, 64),
      2: tile(64, 64),
      4: tile(64, 1024, { columns: 12287 }),
      6: inSlices,
      7: byAll(8192, 128, 0),
      8: byAll(8192, 128, 1),
    }),
    ...toL1('910b', {
      1: tile(64, 64),
      3: tile(64, 256, { columns: 12287 }),
      4: fourTimes,
      5: inSlices,
      6: byAll(6144, 256, 0),
      7: byAll(6144, 256, 1),
    }),
    ...toL1('950', {
      2: tile(64, 256),
      3: tile(64, 256, { columns: 12287 }),
      4: fourTimes,
      5: inSlices,
      6: byAll(8192, 256, 0),
      7: byAll(8192, 256, 1),
    }),
  ],
  matmul: [
    ...matmul('matmul_basic', '910b', { 1: part(2048, 1536, flagged(8)), 2: part(1024, 1536, flagged(8)) }),
    ...matmul('matmul_basic', '950', { 1: part(2048, 1024, flagged(4)) }),
    ...matmul('matmul_gelu', '910b', { 'matmul-only': part(2048, 1536, flagged(8, { floatOutput: 1 })) }),
    ...matmul('matmul_gelu', '950', { 'matmul-only': part(2048, 1024, flagged(4, { floatOutput: 1 })) }),
  ],
  'Matmul library': [
    ...library('910b', {
      0: alone(32, { baseM: 64, baseN: 64 }),
      1: alone(8),
      2: part(4096, 683),
      4: part(2048, 1536, { template: MDL }),
      5: part(2048, 1536, packed(MDL, 8)),
      6: part(1024, 1536, packed(MDL, 8)),
      7: part(1024, 1536, packed(CONSTANT, 8)),
      8: part(1024, 1536, packed(CONSTANT_WITH_UNIT_FLAG, 8)),
    }),
    ...library('950', {
      0: alone(32, { baseM: 64, baseN: 64 }),
      1: alone(8),
      2: part(4096, 512),
      3: part(2048, 1024),
      5: part(2048, 1024, packed(MDL, 4)),
      6: part(1024, 1024, packed(MDL, 4)),
      7: part(1024, 1024, packed(CONSTANT, 4)),
      8: part(1024, 1024, packed(CONSTANT_WITH_UNIT_FLAG, 4)),
    }),
  ],
  bank: [
    ...rowsOf(
      'ub_bank_2201',
      '910b',
      'banks',
      { ticksPerUs: 50 },
      {
        1: places(0, 0x10100, 0x20000),
        2: places(0, 0x4000, 0x10000),
        3: places(0, 0x10000, 0x14100),
        4: places(0, 0x10100, 0x4000),
        5: places(0, 0x10100, 0x4020),
        6: places(0, 0x10100, 0x10100),
        7: places(0, 0x10100, 0x10100, { blockStride: 0, repeatStride: 1 }),
        8: places(0, 0x10100, 0x10100, { blockStride: 0, repeatStride: 8 }),
      },
    ),
    ...rowsOf(
      'ub_bank_3510',
      '950',
      'register_banks',
      { ticksPerUs: 1000, scale: 1000, executes: true },
      {
        1: places(0, 0x5000, 0xa100),
        2: places(0, 0x5100, 0xa000),
        3: places(0, 0x5100, 0),
        4: places(0, 0x5100, 0xa100),
        5: places(0, 0x5100, 0x5100),
        6: places(0, 0x5000, 0xa000),
        7: places(0, 0x5000, 0xa000),
        9: { indexed: 1 },
        10: { indexed: 1, alternates: 1 },
        11: byBlocks(1, 8),
        12: byBlocks(8, 1),
        13: byBlocks(0, 8),
        14: byBlocks(1, 0),
      },
    ),
    ...fractals('910b'),
    ...fractals('950'),
  ],
  GELU: [
    ...gelu('matmul_gelu', '910b', { 'gelu-only': {} }),
    ...gelu('gelu', '950', { 0: {}, 1: { lanes: 64 }, 2: { lanes: 64 } }),
    ...gelu('gelu_eltwise', '950', {
      0: { lanes: 32, extraLoops: 1 },
      1: { lanes: 64, extraLoops: 1 },
      2: { lanes: 64, extraLoops: 2 },
      3: { lanes: 64, extraLoops: 2 },
    }),
  ],
  SIMT: [
    ...simt(
      'launch_simt',
      { empty: 1, threads: 32 },
      { 1: { blocks: 1 }, 2: { blocks: 32 }, 3: { blocks: 64 }, 4: { blocks: 128 }, 5: { blocks: 1024 } },
    ),
    ...simt('simt_add', grid(64, 1024, { bytes: 32 << 20 }), { 1: { addBytes: 2 }, 2: { addBytes: 4 } }),
    ...gathers('simt_gather', 2100000, 6),
    ...simt(
      'simt_aligned_copy',
      { blocks: 1, bytes: 4 << 20, scale: 128 },
      {
        Align4: element(4, 4),
        Misalign4: element(4, 1),
        Misalign2U16: element(4, 2),
        Align8: element(8, 8),
        Misalign8: element(8, 4),
        Align16: element(16, 16),
        Misalign16: element(16, 4),
        Align32: element(32, 32),
        Misalign32: element(32, 4),
      },
    ),
    ...transpose('simt_transpose', {
      0: {},
      1: { threads: 1024 },
      2: { transposes: 1 },
      3: { blocks: 512, pitch: 32 },
      4: { pitch: 32 },
      5: { threads: 1024, pitch: 32 },
      6: { threads: 1024, pitch: 34 },
      7: { threads: 1024, pitch: 34, buffers: 2 },
    }),
  ],
  'SIMT atomics': simt(
    'simt_atomic',
    {},
    {
      1: grid(1, 1024, { counterBytes: 4, addresses: 1 }),
      2: grid(1, 1024, { countsInUb: 1 }),
      3: grid(8, 1024, { counterBytes: 4, addresses: 1 }),
      4: grid(8, 1024, { countsInUb: 1, addsToGm: 1 }),
      5: used(grid(1, 2048, { counterBytes: 4, addresses: 1 })),
      6: grid(1, 2048, { counterBytes: 4, addresses: 1 }),
      7: used(grid(1, 2048, { countsInUb: 1 })),
      8: grid(1, 2048, { countsInUb: 1 }),
      9: used(counters(4, 12288)),
      10: used(counters(4, 1024)),
      11: used(counters(4, 32)),
      12: used(counters(4, 1)),
      13: used(counters(8, 12288)),
      14: used(counters(8, 1024)),
      15: used(counters(8, 32)),
      16: used(counters(8, 1)),
      17: counters(4, 1024),
      18: counters(8, 1024),
      19: used(counters(4, 1024)),
      20: used(counters(8, 1024)),
    },
  ),
};

/** Other families, which the target does not cover. They show how far the model carries, and where it does not. */
export const further = {
  'L2 modes': [
    ...toUb('l2_mode_c_api', '950', { 1: fourTimes, 2: inSlices }),
    ...add('l2_mode_c_api', '950', { 3: { tile: 20992, buffers: 2 }, 4: { tile: 20992, buffers: 2, bypass: 1 } }),
  ],
  GEMM: matmul('pto_gemm', '910b', { 1: cubed(1536), 2: cubed(3072), 3: cubed(6144), 4: cubed(7680) }),
  softmax: rowsOf(
    'softmax',
    '950',
    'softmax',
    { ticksPerUs: 1650, executes: true },
    { 0: {}, 1: { form: 1 }, 2: { form: 2 } },
  ),
  'SIMT arithmetic': [
    ...divide('hybrid_int_div', { length: 8388608, blocks: 4096, threads: 2048 }, { 0: {}, 1: { form: 1 } }),
    ...divide('hybrid_floormod', { length: SQUARE / 16, scale: 16, blocks: 64, threads: 1024 }, { 3: { form: 2 } }),
  ],
  'Matmul templates': [
    ...guide(part(128, 1280, { m: 128, n: 30720, k: 1024, stepA: 4, stepB: 4 }), {
      'mdl-before': {},
      'mdl-after': { template: MDL },
    }),
    ...rowsOf('matmul_mxfp4', '950', 'matmul_mx', {}, { 'highlevel-1': {}, 'highlevel-2': {} }),
    ...guide(part(128, 512, { m: 768, n: 2048, k: 6144 }), { 'kstagger-before': { template: MDL } }),
  ],
  'SIMD with SIMT': [
    ...simt(
      'launch_hybrid',
      { empty: 1 },
      {
        1: { blocks: 1 },
        2: { blocks: 32 },
        3: { blocks: 64 },
        4: { blocks: 128 },
        5: { blocks: 1024 },
        6: { blocks: 32, calls: 2 },
        7: { blocks: 64, calls: 2 },
        8: { blocks: 1024, calls: 2 },
      },
    ),
    ...gathers('hybrid_gather', 2200000, 9),
    ...transpose('hybrid_transpose', {
      0: { transposes: 1 },
      1: { byMte: 1, pitch: 32, blocks: 512 },
      2: { byMte: 1, pitch: 32 },
      3: { byMte: 1, pitch: 40 },
      4: { byMte: 1, pitch: 40, buffers: 2 },
    }),
  ],
};
