// Runs a row's kernel, and sets the estimate beside the published measurement.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { wantTime } from '../../wasm/engine/trace.ts';
import { diskFiles } from '../../wasm/node/disk-files.ts';

const kernels = diskFiles(join(import.meta.dirname, 'kernels'));

const measurements = new Map(
  readFileSync(join(import.meta.dirname, 'measurements.csv'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split(','))
    .map(([family, chip, name, measured]) => [`${family} ${chip} ${name}`, Number(measured)]),
);

export const labelOf = ({ family, chip, name }) => `${family} ${chip} ${name}`;

async function launchOf(engine, row) {
  const settings = new TextEncoder().encode(Object.entries(row.settings).flat().join(' '));
  const files = { ...kernels, read: (path) => (path === 'settings.txt' ? settings : kernels.read(path)) };
  const list = (folder) => [...kernels.list(folder), { name: 'settings.txt', isFolder: false }];
  const options = { entry: `${row.kernel}.asc`, chip: row.chip, checks: false, timingOnly: !row.executes };
  const { report } = await engine.run({ ...files, list }, options, { onBegin: wantTime });
  const [launch] = report.launches;
  if (report.status !== 'ok' || report.launches.length !== 1)
    throw new Error(`${labelOf(row)} does not run as one launch: ${JSON.stringify(report.diagnostics)}`);
  return launch;
}

/** Some rows differ only in what their kernels here do not express. */
const launches = new Map();

export async function estimate(engine, row) {
  const key = JSON.stringify([row.kernel, row.chip, row.settings]);
  if (!launches.has(key)) launches.set(key, await launchOf(engine, row));
  const launch = launches.get(key);
  const vectorUs = launch.timing.pipes.find(({ pipe }) => pipe === 'V')?.busyUs;
  const estimated = row.scale * (row.ticksPerUs ? vectorUs * row.ticksPerUs : launch.timeUs);
  return { ...row, measured: measurements.get(labelOf(row)), estimated, timing: launch.timing };
}
