// The peer of every compile: g++ on `kernels/add`.
import { execFileSync, spawnSync } from 'node:child_process';
import { Core } from '../../wasm/engine/core.ts';
import { encodeFiles, withFiles } from '../../wasm/engine/memory-files.ts';
import { diskFiles } from '../../wasm/node/disk-files.ts';
import { writeFiles } from '../../wasm/node/save-files.ts';
import { engine, inRoot } from '../node/support.js';

export const hasPeer = spawnSync('/usr/bin/g++', ['--version']).status === 0;
export const PEER = hasPeer ? 'g++ -O1' : 'g++ is not installed';

/** The same kernel and harness, as a module for the native model. */
export async function timeNativeBuild(source, folder) {
  const project = withFiles(diskFiles(inRoot('kernels/add')), new Map([['add.asc', Buffer.from(source)]]));
  const core = await Core.create(engine.model);
  core.setProject(project, {});
  core.answer = () => '[]';
  core.exports.aicore_plan();
  const head =
    '#include "aicore/precompiled.h"\n#define AICORE_HOST_PASS\n#define AICORE_DEVICE_PASS\n#define AICORE_UNIT "unit.cpp"\n';
  const texts = { 'unit.cpp': head + core.text('harness'), 'aicore-ports.h': '', 'add.asc': source };
  writeFiles(folder, new Map([...encodeFiles(texts), ['reference.cpp', project.read('reference.cpp')]]));
  const words = ['-std=c++20', '-O1', '-w', '-shared', '-fPIC', '-I.', `-I${inRoot('core/sdk/include')}`, '-x', 'c++'];
  const start = performance.now();
  execFileSync('/usr/bin/g++', [...words, 'unit.cpp', '-o', 'add.so'], { cwd: folder });
  return performance.now() - start;
}
