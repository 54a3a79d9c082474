// What a report says when its arguments were guessed.
import type { Found } from './guess-search.ts';
import { diagnosticOf, said, textOf } from './report.ts';
import type { Diagnostic, Report, RunOptions, Wording } from './types.ts';

/** The rest are faults with any arguments that reach them. */
const DEPENDS_ON_ARGUMENTS = new Set(
  `assertion buffer-capacity cache-line core-race deadlock divergent-barrier integer-overflow invalid-input limit misaligned mismatch
   operand-overlap out-of-bounds parameter-range thread-race trap truncated-copy uninitialized unwritten-output`.split(
    /\s+/,
  ),
);
const SCRIPT_HAS_OTHER_SHAPE = "the infer function makes '{}' [{}]";
const BYTES_OF_GM = 'bytes {}..{} of {}';

const firstArgumentOf = (wording: Wording | undefined): Wording | undefined =>
  typeof wording === 'object' ? wording.arguments?.[0] : undefined;

/** One line that writes the same GM twice has mostly taken the address from its data. */
function repeatsAddress({ code, locations: [first, ...rest], wording }: Diagnostic): boolean {
  const isOnOneLine = rest.some(({ file, line }) => file === first?.file && line === first.line);
  return code === 'pipe-race' && isOnOneLine && JSON.stringify(wording.labels[0]).includes(BYTES_OF_GM);
}

/** A tiling function that leaves out the system's share does so for any shape. */
const isGuessedWorkspace = ({ code, locations }: Diagnostic): boolean =>
  code === 'workspace-size' && locations.some(({ file }) => file === 'kernel.json');

export function mayComeFromGuess(diagnostic: Diagnostic): boolean {
  const { code, severity, wording } = diagnostic;
  const claim = firstArgumentOf(wording.message);
  const isOfShape = typeof claim === 'object' && claim.id === SCRIPT_HAS_OTHER_SHAPE;
  const isSuspect = isOfShape || repeatsAddress(diagnostic) || isGuessedWorkspace(diagnostic);
  return severity === 'error' && (DEPENDS_ON_ARGUMENTS.has(code) || isSuspect);
}

const optionsFor = (set: Record<string, string>): string =>
  Object.entries(set)
    .map(([name, value]) => `--set ${/^[\w,.-]*$/.test(value) ? `${name}=${value}` : `'${name}=${value}'`}`)
    .join(' ');

export function blameGuess(report: Report, set: Record<string, string>): void {
  // A copy that overruns its buffer races with whatever uses the next one.
  const overruns = report.diagnostics.some(({ code, severity }) => code === 'out-of-bounds' && severity === 'error');
  const doubtful = report.diagnostics.filter(
    (each) => mayComeFromGuess(each) || (overruns && each.code === 'pipe-race'),
  );
  const [first] = doubtful;
  if (!first) return;
  for (const each of doubtful) each.severity = 'warning';
  const help = optionsFor(set)
    ? said('Give it the arguments that it is meant for, by changing these: {}', optionsFor(set))
    : 'Give it the arguments that it is meant for, with --set or in a kernel.json.';
  if (report.diagnostics.some(({ severity }) => severity === 'error')) {
    report.diagnostics.push(
      diagnosticOf(
        'note',
        'guessed-input',
        said('the guessed arguments may be the cause of this: {}', first.wording.message),
        help,
      ),
    );
    return;
  }
  report.status = 'invalid';
  report.diagnostics.unshift(
    diagnosticOf('error', 'guessed-input', 'the run fails with guessed arguments, which may be the cause', help),
  );
}

export function markGuesses(
  { result: { report }, set, widened, failed, isPersistent }: Found,
  { tensors = {} }: RunOptions,
): void {
  if (Object.keys(set).length === 0) return;
  const row = (name: string, wording: Wording) => ({ name, value: textOf(wording), wording });
  const rows = Object.entries(set).map(([name, value]) => row(name, value));
  report.stages.unshift({
    title: 'Guessed',
    rows:
      Object.keys(tensors).length > 0 ? rows : [...rows, row('data', said('random, and no reference was compared'))],
  });
  const persistence = 'the arguments are guessed, but it fails in this way with every size that was tried';
  if (isPersistent)
    report.diagnostics.push(
      diagnosticOf('note', 'guessed-input', persistence, said('Choose another with {}', optionsFor(set))),
    );
  else blameGuess(report, set);
  for (const [name, axes] of Object.entries(widened)) {
    const shape = set[`${name}_shape`] ?? '';
    if (shape.split(',').length !== axes) continue;
    const message = said(
      "the host's code asks for axis {} of '{}', so its guessed shape has {} axes",
      `${axes - 1}`,
      name,
      `${axes}`,
    );
    report.diagnostics.push(
      diagnosticOf(
        'note',
        'guessed-input',
        message,
        said('Choose another with {}', optionsFor({ [`${name}_shape`]: shape })),
      ),
    );
  }
  const earlier = failed?.result.report.diagnostics.find(mayComeFromGuess);
  if (!failed || !earlier) return;
  const message = said('with the arguments that were guessed first, it fails: {}', earlier.wording.message);
  const warning = diagnosticOf(
    'warning',
    'guessed-input',
    message,
    said('To see that, run it with {}', optionsFor(failed.set)),
  );
  report.diagnostics.push({
    ...warning,
    locations: earlier.locations,
    wording: { ...warning.wording, labels: earlier.wording.labels },
  });
}
