import type { Report, Result, Status } from './types.ts';

/** For a failure that the core cannot report itself. */
export function failedReport(status: Status, code: string, message: string, help = ''): Report {
  const diagnostics: Report['diagnostics'] = [{ code, severity: 'error', message, help, locations: [], count: 1 }];
  return {
    version: 1,
    status,
    chip: '',
    stdout: '',
    stderr: '',
    exitCode: null,
    diagnostics,
    outputs: [],
    launches: [],
    stages: [],
  };
}

export function resultOf(report: Report): Result {
  return { report, tensors: [], written: new Map() };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
