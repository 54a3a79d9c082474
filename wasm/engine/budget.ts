// The time that a run may take. A run does not end itself: whoever holds its thread ends that.
import { blameGuess } from './guess-report.ts';
import { failedReport, resultOf, said, textOf } from './report.ts';
import type { Position, Report, Result, Wording } from './types.ts';

export const DEFAULT_BUDGET_SECONDS = 60;

export type Work = 'compiling' | 'running';

/** What is known of a run from outside its thread. */
export interface SoFar {
  printed: { stdout: string; stderr: string };
  isGuessed: boolean;
  position: Position | undefined;
}

function placeOf({ launch }: Position): Wording {
  if (!launch) return said('the host was running this line');
  const { kernel, number, endedBlocks, blocks } = launch;
  return said(
    '{} was running this line in launch {}, and had ended {} of {} blocks',
    kernel,
    ...[number, endedBlocks, blocks].map(String),
  );
}

/** For a run that was ended from outside. */
export function stoppedReport(message: Wording, help: Wording, { printed, position }: SoFar): Report {
  const report = { ...failedReport('fault', 'limit', message, help), ...printed };
  const [diagnostic] = report.diagnostics;
  if (diagnostic && position?.file) {
    const label = placeOf(position);
    diagnostic.locations.push({ file: position.file, line: position.line, label: textOf(label) });
    diagnostic.wording.labels.push(label);
  }
  return report;
}

/** `howToRaise` is a sentence. */
export function overBudget(work: Work, seconds: number, howToRaise: string, soFar: SoFar): Result {
  const [message, advice] =
    work === 'compiling'
      ? [`the compiler was stopped after ${seconds} s`, 'Look for templates or macros that multiply without end.']
      : [`the run was stopped after ${seconds} s`, 'Look for a loop that never ends.'];
  const report = stoppedReport(message, `${advice} ${howToRaise}`, soFar);
  if (soFar.isGuessed && work === 'running') blameGuess(report, {});
  return resultOf(report);
}
