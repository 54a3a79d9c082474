// How close estimates come. A result is a row with its `measured` and `estimated` values.

/** The 950's bank rows are published in ticks whose length is in doubt, so only their order counts. */
export const countsForError = ({ family }) => family !== 'ub_bank_3510';

export const errorOf = ({ estimated, measured }) => estimated / measured - 1;

/** Pairs of one published family whose measurements differ by over 10%. A tie in the estimates counts as wrong. */
export function pairsOf(results) {
  return results.flatMap((slow) =>
    results
      .filter((fast) => fast.family === slow.family && slow.measured > 1.1 * fast.measured)
      .map((fast) => ({ slow, fast, isRight: slow.estimated > fast.estimated })),
  );
}

export function scoreOf(results) {
  const timed = results.filter(countsForError);
  const sizeOf = (result) => Math.abs(errorOf(result));
  const pairs = pairsOf(results);
  return {
    rows: results.length,
    meanError: timed.reduce((sum, result) => sum + sizeOf(result), 0) / timed.length,
    worst: timed.toSorted((a, b) => sizeOf(b) - sizeOf(a))[0],
    pairs: pairs.length,
    rightPairs: pairs.filter(({ isRight }) => isRight).length,
  };
}
