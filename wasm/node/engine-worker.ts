// The far end of an EngineThread.
import { parentPort } from 'node:worker_threads';
import type { Work } from '../engine/budget.ts';
import type { FileChange } from '../engine/closed-files.ts';
import { type FileMap, inFolder, remembered, withFiles } from '../engine/memory-files.ts';
import { REQUEST_FILE } from '../engine/report.ts';
import type { Position, ProjectFiles, StepOptions, TargetRequest } from '../engine/types.ts';
import { buffersIn, executeFor, type Wanted } from '../engine/wanted.ts';
import { usersCache } from './disk-cache.ts';
import { filesOf, type ProjectSource } from './disk-files.ts';
import { Engine } from './engine.ts';

type Step = { root: string; options: StepOptions } & (
  | { added: FileMap; wanted: Wanted }
  | { sources: string[] }
  | { isForEditor: true }
);

/** The steps of one `run` see the same files. */
export type ThreadRequest = { project: ProjectSource; run: number } & (Step | { find: TargetRequest });

export type ThreadEvent =
  { work: Work } | { stream: 'stdout' | 'stderr'; text: string } | { file: FileChange } | { position: Position };

export type ThreadReply = ThreadEvent | { answer: unknown };

const engine = new Engine(usersCache());
let open: { run: number; files: ProjectFiles } | undefined;
const send = (reply: ThreadReply, transfer: ArrayBuffer[] = []): void => parentPort?.postMessage(reply, transfer);

parentPort?.on('message', async (request: ThreadRequest) => {
  if (open?.run !== request.run) open = { run: request.run, files: remembered(filesOf(request.project)) };
  const all = open.files;
  send({ work: 'compiling' });
  if ('find' in request) return send({ answer: await engine.findTargets(all, request.find) });
  const [files, { options }] = [inFolder(all, request.root), request];
  if ('sources' in request) return send({ answer: await engine.describe(files, options, request.sources) });
  if ('isForEditor' in request) return send({ answer: await engine.frontEnd.editorHeaders(files, options) });
  const program = await engine.programFor(files, options);
  if ('report' in program) return send({ answer: program });
  send({ work: 'running' });
  const value = await executeFor(
    request.wanted,
    engine.model,
    program.value,
    withFiles(files, request.added),
    options,
    {
      memo: engine.memo,
      onStdout: (text) => send({ stream: 'stdout', text }),
      onStderr: (text) => send({ stream: 'stderr', text }),
      onPosition: (position) => send({ position }),
      onFileChange: (file) => file.path !== REQUEST_FILE && send({ file }, file.bytes ? [file.bytes.buffer] : []),
    },
  );
  send({ answer: { value } }, buffersIn(value));
});
