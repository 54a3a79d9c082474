// The report as the command line prints it.
import type { Diagnostic, OutputSummary, Report } from '../engine/types.ts';

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function describeDiagnostic({ severity, code, message, help, locations, count }: Diagnostic): string[] {
  return [
    `${severity}[${code}]: ${message}${count > 1 ? ` (${count} times)` : ''}`,
    ...locations.map(({ file, line, column, label }) =>
      `  ${file}:${line}${column ? `:${column}` : ''}  ${label ?? ''}`.trimEnd(),
    ),
    ...(help ? [`  help: ${help}`] : []),
  ];
}

function describeOutput({ name, type, shape, compared, mismatches }: OutputSummary): string {
  const verdict = !compared
    ? 'no reference to compare with'
    : mismatches === 0
      ? 'matches the reference'
      : `${counted(mismatches, 'element')} wrong`;
  return `${name}: ${type}[${shape.join(', ')}], ${verdict}`;
}

export function reportText(report: Report): string {
  const exit = report.exitCode ? `: main returned ${report.exitCode}` : '';
  const lines = [
    ...report.diagnostics.flatMap(describeDiagnostic),
    ...report.outputs.map(describeOutput),
    `${report.status}${report.chip ? ` on the ${report.chip}` : ''}${exit}`,
  ];
  return `${lines.join('\n')}\n`;
}
