// The `aicore` command.
import type { AddressInfo } from 'node:net';
import { basename, dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { failedReport, messageOf } from '../engine/report.ts';
import type { Report, RunOptions, Status } from '../engine/types.ts';
import { SITE } from './assets.ts';
import { diskFiles, statOf, writeFiles } from './disk-files.ts';
import { Engine } from './engine.ts';
import { reportText } from './report-text.ts';
import { serve } from './serve.ts';

const USAGE = `usage: aicore run PATH [options]
       aicore serve [--port 8310] [--host 127.0.0.1]

PATH is a source file with a main, or a project folder.

  --chip 310|910b|950   the chip to model (default: the project's, else 910b)
  --set NAME=VALUE      set a parameter of kernel.json
  -D NAME[=VALUE]       define a macro
  --checks on|off       off skips the checks that a run can do without
  --json                print one JSON report and nothing else

Exit status: 0 ok, 1 fault, 2 invalid input, 3 not modelled.
`;

const EXIT_STATUS: Record<Status, number> = { ok: 0, fault: 1, invalid: 2, unsupported: 3 };
const DEFAULT_PORT = 8310;

function parseRun(args: string[]): { path: string; options: RunOptions } {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      chip: { type: 'string' },
      set: { type: 'string', multiple: true, default: [] },
      define: { type: 'string', short: 'D', multiple: true },
      checks: { type: 'string', default: 'on' },
      'no-auto-sync': { type: 'boolean' },
      'timing-only': { type: 'boolean' },
      json: { type: 'boolean' },
    },
  });
  const [path] = positionals;
  if (path === undefined || positionals.length > 1) throw new Error('aicore run takes one PATH');
  if (values.checks !== 'on' && values.checks !== 'off')
    throw new Error(`--checks is on or off, not '${values.checks}'`);
  const settings = values.set.map((setting) => {
    const equals = setting.indexOf('=');
    if (equals < 1) throw new Error(`--set takes NAME=VALUE, not '${setting}'`);
    return [setting.slice(0, equals), setting.slice(equals + 1)];
  });
  const options = {
    chip: values.chip,
    set: Object.fromEntries(settings),
    defines: values.define,
    checks: values.checks === 'on',
    autoSync: !values['no-auto-sync'],
    timingOnly: values['timing-only'],
  };
  return { path, options };
}

async function run(args: string[], isJson: boolean): Promise<Report> {
  const { path, options } = parseRun(args);
  const stat = statOf(path);
  if (!stat) throw new Error(`${path} does not exist`);
  const root = stat.isDirectory() ? path : dirname(path);
  const entry = stat.isDirectory() || basename(path) === 'kernel.json' ? undefined : basename(path);
  const echo = {
    onStdout: (text: string) => process.stdout.write(text),
    onStderr: (text: string) => process.stderr.write(text),
  };
  const { report, written } = await new Engine().run(diskFiles(root), { ...options, entry }, isJson ? {} : echo);
  try {
    writeFiles(root, written);
    return report;
  } catch (error) {
    const { status, diagnostics } = failedReport(
      'invalid',
      'invalid-input',
      `the program's files cannot be saved: ${messageOf(error)}`,
    );
    return { ...report, status, diagnostics: [...report.diagnostics, ...diagnostics] };
  }
}

async function serveSite(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: { port: { type: 'string' }, host: { type: 'string', default: '127.0.0.1' } },
  });
  const port = values.port ?? process.env.PORT;
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 65536))
    throw new Error(`the port must be 0 to 65535, not '${port}'`);
  const server = await serve(SITE, values.host, Number(port ?? DEFAULT_PORT)).catch((error) => {
    if (port !== undefined || error.code !== 'EADDRINUSE') throw error;
    return serve(SITE, values.host, 0);
  });
  const host = values.host.includes(':') ? `[${values.host}]` : values.host;
  console.log(`AI Core Playground is at http://${host}:${(server.address() as AddressInfo).port}/`);
}

async function dispatch(command: string, args: string[], isJson: boolean): Promise<Report | undefined> {
  if (command === 'run') return run(args, isJson);
  if (command === 'sweep' || command === 'gen')
    return failedReport('unsupported', 'unsupported', `this release has no aicore ${command}`);
  if (command !== 'serve') throw new Error(`'${command}' is not a command; aicore --help lists them`);
  await serveSite(args);
  return undefined;
}

/** Returns the exit status. */
export async function main([command, ...args]: string[]): Promise<number> {
  if (command === undefined || [command, ...args].some((word) => word === '--help' || word === '-h')) {
    process.stdout.write(USAGE);
    return command === undefined ? EXIT_STATUS.invalid : 0;
  }
  const isJson = [command, ...args].includes('--json');
  const report = await dispatch(command, args, isJson).catch((error) =>
    failedReport('invalid', 'invalid-input', messageOf(error)),
  );
  if (!report) return 0;
  const endsLine = isJson || report.stdout === '' || report.stdout.endsWith('\n');
  process.stdout.write(isJson ? `${JSON.stringify(report)}\n` : `${endsLine ? '' : '\n'}${reportText(report)}`);
  return EXIT_STATUS[report.status];
}
