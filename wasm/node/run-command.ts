// `aicore run`.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromeTrace } from '../engine/chrome-trace.ts';
import { diagnosticOf, messageOf } from '../engine/report.ts';
import { statOf } from './disk-files.ts';
import { EngineThread } from './engine-thread.ts';
import { type Format, originOf, printReport } from './output.ts';
import { RUN_OPTIONS, runArguments } from './run-arguments.ts';
import { RunProgress } from './run-progress.ts';
import { exportTo, writeFiles } from './save-files.ts';
import { saveOutputs } from './save-outputs.ts';
import { INTERRUPTED, interruptible } from './terminal.ts';

const OPTIONS = {
  ...RUN_OPTIONS,
  trace: { type: 'string' },
  save: { type: 'string' },
  profile: { type: 'boolean' },
} as const;

/** Returns the exit status. */
export async function runCommand(args: string[], format: Format): Promise<number> {
  const parsed = parseArgs({ args, allowPositionals: true, options: OPTIONS });
  const { path, root, options, timeoutSeconds } = runArguments('run', parsed);
  const { trace: tracePath, save: outputFolder, profile } = parsed.values;
  if (outputFolder !== undefined && options.timingOnly) throw new Error('--timing-only computes no outputs for --save');
  if (outputFolder === '' || statOf(outputFolder ?? '.')?.isDirectory() === false)
    throw new Error(`--save takes a folder, not '${outputFolder}'`);
  const saveTrace = tracePath === undefined ? undefined : exportTo('--trace', tracePath, root, /"traceEvents"/);
  return interruptible(async (interruption) => {
    const progress = new RunProgress();
    const result = await new EngineThread().run(root, options, {
      wanted: { trace: saveTrace !== undefined, tensors: outputFolder !== undefined },
      timeoutSeconds,
      interruption,
      onPrint: (stream, text) => format !== 'text' || progress.print(stream, text),
      onPosition: (position) => progress.show(position),
    });
    progress.clear();
    const { report, written, appendedFrom, trace, folder } = result;
    for (const save of [
      () => writeFiles(join(root, folder), written, appendedFrom),
      () => trace && saveTrace?.(chromeTrace(trace)),
      () => outputFolder && saveOutputs(outputFolder, result),
    ]) {
      try {
        save();
      } catch (error) {
        report.status = 'invalid';
        report.diagnostics.push(
          diagnosticOf('error', 'invalid-input', `the run's files cannot be saved: ${messageOf(error)}`),
        );
      }
    }
    const status = await printReport(report, format, path, { ...originOf(result), hasProfile: profile });
    return interruption.aborted ? INTERRUPTED : status;
  });
}
