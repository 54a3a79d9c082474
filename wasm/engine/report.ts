import type { Diagnostic, Report, Result, Site, Status, Wording } from './types.ts';

/** A program that needs its Python script writes this. */
export const REQUEST_FILE = 'aicore-script-request.json';

/** `id` is English, with `{}` for each argument. */
export const said = (id: string, ...given: Wording[]): Wording => ({ id, arguments: given });

export function textOf(wording: Wording): string {
  if (typeof wording === 'string') return wording;
  const given = wording.arguments?.values();
  return given ? wording.id.replaceAll('{}', () => textOf(given.next().value ?? '')) : wording.id;
}

/** For what the core cannot report itself. A plain string is a message id. */
export function diagnosticOf(
  severity: Diagnostic['severity'],
  code: string,
  message: Wording,
  help: Wording = '',
): Diagnostic {
  const asId = (text: Wording): Wording => (typeof text === 'string' ? { id: text } : text);
  const wording = { message: asId(message), help: asId(help), labels: [] };
  return { code, severity, message: textOf(message), help: textOf(help), locations: [], count: 1, wording };
}

export function failedReport(status: Status, code: string, message: Wording, help: Wording = ''): Report {
  return {
    version: 1,
    status,
    chip: '',
    stdout: '',
    stderr: '',
    exitCode: null,
    diagnostics: [diagnosticOf('error', code, message, help)],
    outputs: [],
    launches: [],
    stages: [],
  };
}

export function resultOf(report: Report): Result {
  return { report, tensors: [], written: new Map() };
}

/** Makes each warning an error. */
export function judgeStrictly(report: Report): void {
  for (const each of report.diagnostics.filter(({ severity }) => severity === 'warning')) {
    each.severity = 'error';
    if (report.status === 'ok') report.status = 'fault';
  }
}

/** Its diagnostics, and one for a `main` that fails with no other cause. */
export function findingsOf({ diagnostics, exitCode }: Report): Diagnostic[] {
  if (!exitCode || diagnostics.some(({ severity }) => severity === 'error')) return diagnostics;
  return [...diagnostics, diagnosticOf('error', 'exit', said('main returned {}', `${exitCode}`))];
}

export const errorOf = (report: Report): Diagnostic | undefined =>
  findingsOf(report).find(({ severity }) => severity === 'error');

/** The sum over its launches, or null if it is not ok, or one has no estimate. */
export function totalTimeUs({ status, launches }: Report): number | null {
  if (status !== 'ok' || launches.length === 0 || launches.some(({ timeUs }) => timeUs === null)) return null;
  return Math.round(launches.reduce((sum, { timeUs }) => sum + (timeUs ?? 0), 0) * 1000) / 1000;
}

/** The indices of a diagnostic's locations, with each place followed by the calls that led to it. */
export function inReadingOrder({ locations }: Pick<Diagnostic, 'locations'>): number[] {
  const chainOf = (index: number): number[] =>
    index < 0 ? [] : [index, ...chainOf(locations.findIndex(({ calls }) => calls === index))];
  return locations.flatMap(({ calls }, index) => (calls === undefined ? chainOf(index) : []));
}

/** Such as "copy.h:5 ← add.asc:15". */
export function chainText({ file, line, callers }: Site): string {
  return [{ file, line }, ...callers].map((place) => `${place.file}:${place.line}`).join(' ← ');
}

export function passesThrough(site: Site | undefined, place: { file: string; line: number }): boolean {
  return !!site && [site, ...site.callers].some(({ file, line }) => line === place.line && file === place.file);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
