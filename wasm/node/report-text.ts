// The report as the command line prints it.
import { isAbsolute } from 'node:path';
import { readText } from '../engine/memory-files.ts';
import { chainText, inReadingOrder } from '../engine/report.ts';
import { formatUs } from '../engine/timing.ts';
import type { Diagnostic, LaunchSummary, OutputSummary, Report, SourceLocation } from '../engine/types.ts';
import { diskFiles } from './disk-files.ts';
import { inert, type Paint, plain, tableLines } from './terminal.ts';

export interface Look {
  paint?: Paint;
  /** Where the report's paths start. Without it, no source is shown. */
  base?: string | undefined;
  hasProfile?: boolean | undefined;
}

const MOST_LAUNCHES = 10;
const MOST_PROFILE_LINES = 20;
const MOST_SOURCE_CHARACTERS = 160;
const SEVERITY_COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;
const BOUNDS = {
  hbm: 'Its bytes to and from HBM need',
  l2: 'Its bytes to and from L2 need',
  cube: 'On all the cube units, its arithmetic needs',
  vector: 'On all the vector units, its arithmetic needs',
};

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** A `#line` can name any file, and only the project's are shown. */
export const staysInProject = (file: string): boolean => !isAbsolute(file) && !file.split(/[\\/]/).includes('..');

function sourceAt({ file, line, column }: SourceLocation, { base, paint = plain }: Look): string[] {
  const whole = base && staysInProject(file) ? readText(diskFiles(base), file)?.split(/\r\n?|\n/)[line - 1] : undefined;
  const text = whole?.trim().replaceAll('\t', ' ');
  if (!whole || !text) return [];
  const shown = inert(text.length > MOST_SOURCE_CHARACTERS ? `${text.slice(0, MOST_SOURCE_CHARACTERS)}…` : text);
  const margin = `    ${line} | `;
  const offset = (column ?? 0) - 1 - (whole.length - whole.trimStart().length);
  // Other characters take an unknown number of cells.
  const canPoint =
    offset >= 0 && offset < Math.min(text.length, MOST_SOURCE_CHARACTERS) && /^[ -~]*$/.test(text.slice(0, offset));
  const pointer = `${paint('dim', '| '.padStart(margin.length))}${' '.repeat(Math.max(offset, 0))}${paint('green', '^')}`;
  return [paint('dim', margin) + shown, ...(canPoint ? [pointer] : [])];
}

function describePlace(place: SourceLocation, look: Look): string[] {
  const { file, line, column, label, calls } = place;
  const where = (look.paint ?? plain)('bold', inert(`${file}:${line}${column ? `:${column}` : ''}`));
  const head = `  ${calls === undefined ? '' : '  from '}${where}  ${inert(label ?? '')}`.trimEnd();
  return [head, ...(calls === undefined ? sourceAt(place, look) : [])];
}

const describePlaces = (found: Pick<Diagnostic, 'locations'>, look: Look): string[] =>
  inReadingOrder(found).flatMap((index) => describePlace(found.locations[index] as SourceLocation, look));

/** Its lines are inert. */
export function describeDiagnostic(diagnostic: Diagnostic, look: Look = {}): string[] {
  const { severity, code, message, help, count } = diagnostic;
  const { paint = plain } = look;
  return [
    `${paint(SEVERITY_COLOURS[severity], `${severity}[${code}]`)}: ${inert(message)}${count > 1 ? ` (${count} times)` : ''}`,
    ...describePlaces(diagnostic, look),
    ...(help ? [`  ${paint('cyan', 'help')}: ${inert(help)}`] : []),
  ];
}

function describeOutput({ name, type, shape, compared, mismatches, outliers }: OutputSummary): string {
  const verdict = !compared
    ? 'no reference to compare with'
    : mismatches === 0
      ? `matches the reference${outliers > 0 ? `, with ${counted(outliers, 'outlier')}` : ''}`
      : `${counted(mismatches, 'element')} wrong`;
  return `${name}: ${type}[${shape.join(', ')}], ${verdict}`;
}

function describeProfile({ timeUs, timing }: LaunchSummary): string[] {
  if (!timing) return [];
  const share = (us: number): string => `${Math.round((100 * us) / (timeUs || 1))}%`;
  const pipes = timing.pipes.map(({ core, pipe, busyUs }) => [
    `${core} core`,
    '',
    pipe,
    formatUs(busyUs),
    share(busyUs),
  ]);
  const lines = timing.lines
    .toSorted((a, b) => b.busyUs - a.busyUs)
    .slice(0, MOST_PROFILE_LINES)
    .map((each) => [
      chainText(each),
      each.api,
      each.pipe,
      formatUs(each.busyUs),
      share(each.busyUs),
      formatUs(each.stalledUs),
    ]);
  return tableLines([['place', 'call', 'pipe', 'busy', 'share', 'stalled'], ...pipes, ...lines], 3).map(
    (line) => `  ${line}`,
  );
}

function describeTime({ kernel, timeUs, timing }: LaunchSummary): string[] {
  if (timeUs === null || !timing) return [];
  const sampled = `, scaled up from its first ${Math.round(timing.replayedShare * 100)}%`;
  const caveats = `${timing.calibrated ? '' : ', uncalibrated'}${timing.replayedShare < 1 ? sampled : ''}`;
  return [`${kernel}: an estimated ${formatUs(timeUs)}${caveats}. ${timing.bottleneck.text}`];
}

function describeLimits({ timeUs, timing }: LaunchSummary): string[] {
  if (timeUs === null || !timing) return [];
  const { bound, steadyUs } = timing;
  const least = `${BOUNDS[bound.kind]} ${formatUs(bound.timeUs)} of that, or ${Math.round((100 * bound.timeUs) / timeUs)}%.`;
  const sentences = [
    bound.timeUs > 0 && least,
    steadyUs && `Launched again and again, it takes ${formatUs(steadyUs)}.`,
  ];
  return sentences.some(Boolean) ? [`  ${sentences.filter(Boolean).join(' ')}`] : [];
}

function describeAdvice({ advice, timeUs, timing }: LaunchSummary, look: Look): string[] {
  if (timing?.noAdvice) return [`  ${timing.noAdvice}`];
  return advice.flatMap((each) => {
    const gain = `${formatUs(each.timeUs)}, ${Math.round(100 * (1 - each.timeUs / (timeUs ?? 1)))}% less`;
    return [
      `${(look.paint ?? plain)('cyan', `advice[${each.code}]`)}: ${inert(each.message)} (${gain})`,
      ...describePlaces(each, look),
    ];
  });
}

/** A run that is not ok gets only its times, so that its faults stay in sight. */
function describeTimes({ launches, status }: Report, look: Look): string[] {
  const timed = launches.filter(({ timing }) => timing);
  const told = new Set<string>();
  const lines = timed.slice(0, MOST_LAUNCHES).flatMap((each) => {
    const advice = each.advice.length === 0 && told.has(each.kernel) ? [] : describeAdvice(each, look);
    told.add(each.kernel);
    const times = [...describeTime(each), ...(look.hasProfile ? describeProfile(each) : [])].map(inert);
    return status === 'ok' ? [...times, ...describeLimits(each), ...advice] : times;
  });
  if (timed.length <= MOST_LAUNCHES) return lines;
  const totalUs = launches.reduce((sum, { timeUs }) => sum + (timeUs ?? 0), 0);
  const total = timed.reduce((sum, { count }) => sum + count, 0);
  return [...lines, `all ${total} launches: an estimated ${formatUs(totalUs)}`];
}

export function reportText(report: Report, look: Look = {}): string {
  const { status, chip, exitCode, stages } = report;
  const { paint = plain } = look;
  const lines = [
    ...stages.flatMap(({ title, rows }) => [title, ...rows.map(({ name, value }) => `  ${name}: ${value}`)]).map(inert),
    ...report.diagnostics.flatMap((each) => describeDiagnostic(each, look)),
    ...(stages[0]?.title === 'Guessed'
      ? ['aicore init writes the guesses to a kernel.json, which can also name a reference.']
      : []),
    ...describeTimes(report, look),
    ...report.outputs.map(describeOutput).map(inert),
    `${paint(status === 'ok' ? 'green' : 'red', status)}${chip ? ` on the ${chip}` : ''}${exitCode ? `: main returned ${exitCode}` : ''}`,
  ];
  return `${lines.join('\n')}\n`;
}
