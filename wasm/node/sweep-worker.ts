// One thread of a sweep. What a program prints or writes is dropped.
import { parentPort, workerData } from 'node:worker_threads';
import { wantTime } from '../engine/trace.ts';
import type { RunOptions } from '../engine/types.ts';
import { diskFiles } from './disk-files.ts';
import { Engine } from './engine.ts';

const engine = new Engine();
const files = diskFiles(workerData);

parentPort?.on('message', async (options: RunOptions) => {
  parentPort?.postMessage((await engine.run(files, options, { onBegin: wantTime })).report);
});
