// npm run calibrate [-- WORD... --json]: compares the timing model with published measurements. Words choose rows.
import { Engine } from '../../wasm/node/engine.ts';
import { estimate, labelOf } from './estimate.js';
import { calibrated, further } from './rows.js';
import { countsForError, errorOf, pairsOf, scoreOf } from './scores.js';

const MOST_MEAN_ERROR = 0.06;
const MOST_FAMILY_ERROR = 0.15;
const FEWEST_RIGHT_PAIRS = 0.95;

const isJson = process.argv.includes('--json');
const words = process.argv.slice(2).filter((word) => word !== '--json');
const print = isJson ? () => {} : console.log;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const figure = (value) => String(Number(value.toPrecision(5))).padStart(10);
const engine = new Engine();

async function estimateAll(groups) {
  const results = [];
  for (const [group, rows] of Object.entries(groups)) {
    for (const row of rows.filter((each) => words.every((word) => `${group} ${labelOf(each)}`.includes(word)))) {
      const result = { group, ...(await estimate(engine, row)) };
      const error = countsForError(row) ? percent(errorOf(result)) : 'rank only';
      print(`${labelOf(row).padEnd(36)}${figure(result.measured)}${figure(result.estimated)}${error.padStart(11)}`);
      results.push(result);
    }
  }
  return results;
}

function printScore(name, results) {
  const { rows, meanError, worst, pairs, rightPairs } = scoreOf(results);
  const errors = worst
    ? `mean error ${percent(meanError)}, worst ${percent(errorOf(worst))} (${labelOf(worst)}), `
    : '';
  print(`${name}: ${rows} rows, ${errors}${rightPairs} of ${pairs} pairs in order`);
}

function printScores(title, results) {
  if (results.length === 0) return;
  print();
  for (const [group, ofGroup] of Map.groupBy(results, (result) => result.group)) printScore(`  ${group}`, ofGroup);
  printScore(title, results);
  for (const { slow, fast } of pairsOf(results).filter(({ isRight }) => !isRight))
    print(`  out of order: ${labelOf(slow)} is slower than ${labelOf(fast)}`);
}

function summaryOf(results) {
  const { worst, ...score } = scoreOf(results);
  const rows = results.map(({ family, chip, name, measured, estimated }) => ({
    family,
    chip,
    name,
    measured,
    estimated,
  }));
  return { ...score, worst: worst && labelOf(worst), results: rows };
}

print(`${'family, chip and case'.padEnd(36)}  measured estimated      error   (µs, or ticks for ub_bank rows)`);
const results = await estimateAll(calibrated);
const others = await estimateAll(further);
if (results.length + others.length === 0) throw new Error(`no row matches ${words.join(' ')}`);
printScores('Calibration', results);
printScores('Further rows', others);
if (isJson) console.log(JSON.stringify({ calibration: summaryOf(results), further: summaryOf(others) }));

const { meanError, pairs, rightPairs } = scoreOf(results);
const families = [...Map.groupBy(results, ({ group }) => group).values()];
const hasBadFamily = families.some((family) => scoreOf(family).meanError > MOST_FAMILY_ERROR);
if (words.length === 0 && (meanError > MOST_MEAN_ERROR || hasBadFamily || rightPairs < FEWEST_RIGHT_PAIRS * pairs))
  process.exitCode = 1;
