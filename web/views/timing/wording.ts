// The timing model's findings, in the page's language.
import { chainText } from '../../../wasm/engine/report.ts';
import { type Bottleneck, type Bound, formatUs } from '../../../wasm/engine/timing.ts';
import type { CoreKind, Slices } from '../../../wasm/engine/trace.ts';
import type { Site } from '../../../wasm/engine/types.ts';
import { t } from '../../i18n/i18n.ts';
import { formatCount } from '../../shell/numbers.ts';

export const percentOf = (share: number): string => `${Math.round(share * 100)}%`;

export function bottleneckText({ kind, pipe, share }: Bottleneck): string {
  const values = { pipe, share: percentOf(share) };
  return {
    launch: t('Starting the kernel and its blocks takes {share} of the time.', values),
    hbm: t('HBM bandwidth is the limit: it is in use {share} of the time.', values),
    l2: t('L2 bandwidth is the limit: it is in use {share} of the time.', values),
    'same-address': t('Cores that ask for the same addresses at once take turns for {share} of the time.', values),
    atomics: t('Atomics on one address follow each other for {share} of the time.', values),
    imbalance: t('The work is uneven: the average core is idle for {share} of the time.', values),
    banks: t('V is the busiest pipe, and bank conflicts in UB cost it {share} of the time.', values),
    pipe: t('{pipe} is the limit: on the busiest core it works {share} of the time.', values),
    waiting: t('The pipes wait for each other: even the busiest, {pipe}, works only {share} of the time.', values),
  }[kind];
}

export function boundText(bound: Bound, timeUs: number): string {
  const values = { time: formatUs(bound.timeUs), share: percentOf(bound.timeUs / timeUs) };
  if (bound.timeUs === 0) return '';
  return {
    hbm: t('Its bytes to and from HBM need {time}, or {share} of the time.', values),
    l2: t('Its bytes to and from L2 need {time}, or {share} of the time.', values),
    cube: t('On all the cube units, its arithmetic needs {time}, or {share} of the time.', values),
    vector: t('On all the vector units, its arithmetic needs {time}, or {share} of the time.', values),
  }[bound.kind];
}

export const coreKindText = (kind: CoreKind): string =>
  ({ cube: t('Cube cores'), vector: t('Vector cores'), core: t('Cores') })[kind];

export function comparisonText(us: number, pinnedUs: number): string {
  const values = { time: formatUs(pinnedUs), share: `${(Math.abs(us / pinnedUs - 1) * 100).toFixed(1)}%` };
  if (us === pinnedUs) return t('The same time as the pinned run.');
  return us < pinnedUs
    ? t('{share} less time than the pinned run, {time}.', values)
    : t('{share} more time than the pinned run, {time}.', values);
}

const callText = (site: Site): string => `${site.api} (${chainText(site)})`;

export function sliceText(sites: Site[], pipe: string, slices: Slices, index: number): string {
  const site = sites[slices.site(index)];
  const cause = slices.waitedFor(index);
  const values = {
    pipe,
    time: formatUs(slices.durationUs(index)),
    call: site ? callText(site) : t('the end of the block'),
  };
  if (cause) {
    const awaited = sites[cause.site];
    const more = {
      ...values,
      other: cause.pipe ?? t('a signal'),
      work: awaited ? callText(awaited) : t('its earlier work'),
    };
    return t('{pipe} waits {time} at {call} for {other}: {work}.', more);
  }
  const count = slices.instructions(index);
  if (count > 1)
    return t('{count} instructions on {pipe} in {time}, merged. Among them: {call}.', {
      ...values,
      count: formatCount(count),
    });
  return site ? t('{call} takes {time} on {pipe}.', values) : t('The block starts, in {time}.', values);
}
