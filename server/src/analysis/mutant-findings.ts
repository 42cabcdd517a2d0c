import { codeOf } from '../languages/tokens';
import { groupBy, remembered } from '../model/collections';
import type { MutantTally } from '../model/evidence';
import type { Finding, Mutant, Review } from '../model/finding';
import { stableHash } from '../model/hash';
import type { ProjectFiles } from '../model/project-files';
import type { History } from '../model/report';
import type { SourceText } from '../model/source-text';
import { excerpt } from '../model/words';
import { newFinding } from './findings';
import type { PlacedMutant } from './placed-mutant';

/** `reopened` holds the ids of mutants that the tool passed over for a suppression that no longer excuses them. */
export function mutantFindings(
  mutants: readonly Mutant[],
  reviews: ReadonlyMap<Mutant, Review>,
  reopened: ReadonlySet<string>,
  today: SourceText | null,
): Finding[] {
  const findings: Finding[] = [];
  for (const mutant of mutants) {
    const { status, file, range, outdated, report } = mutant;
    const review = reviews.get(mutant);
    if (!isUndetected(mutant) && !(status === 'ignored' && (review !== undefined || reopened.has(mutant.id)))) continue;
    const kind = status === 'uncovered' ? 'uncovered-mutant' : 'survivor';
    const span = range === null || today === null ? null : today.spanOf(range);
    findings.push(
      newFinding({ id: mutant.id, kind, file, span, outdated, report, message: mutantMessage(mutant), mutant, review }),
    );
  }
  return findings;
}

export function tallyMutants(mutants: readonly Mutant[], reviews: ReadonlyMap<Mutant, Review>): MutantTally[] {
  return [...groupBy(mutants, ({ report }) => report)].map(([report, group]) => {
    const tally = { report, killed: 0, timeout: 0, survived: 0, uncovered: 0, reviewed: 0 };
    for (const mutant of group) {
      const { status } = mutant;
      if (reviews.has(mutant)) tally.reviewed++;
      else if (status !== 'invalid' && status !== 'ignored' && status !== 'pending') tally[status]++;
    }
    return tally;
  });
}

/** A re-test's kill stands until a newer report decides, or the code of the source or the killing test changes. */
export function withKills(
  mutants: readonly PlacedMutant[],
  writtenAt: (report: string) => number,
  history: History,
  files: ProjectFiles,
): readonly Mutant[] {
  return mutants.map((mutant) => {
    const kill = isUndetected(mutant) ? history.killOf(mutant.id) : null;
    if (kill === null || kill.at < writtenAt(mutant.report)) return mutant;
    const holds = Object.entries(kill.files).every(([file, fingerprint]) => fingerprintOf(file, files) === fingerprint);
    return holds ? mutant.killed() : mutant;
  });
}

const fingerprints = new WeakMap<SourceText, string>();

export function fingerprintOf(file: string, files: ProjectFiles): string {
  const text = files.text(file);
  return text === null ? 'missing' : remembered(fingerprints, text, () => stableHash(codeOf(file, text.text)));
}

/** `total > 50` becomes `total >= 50`, or the tool's own words where it gives no code. */
export function describeChange({ original, replacement, description, mutator }: Mutant): string {
  if (original === null || replacement === null) return `the line is changed (${excerpt(description ?? mutator, 120)})`;
  const [before, after] = aroundDifference(original, replacement);
  if (after === '') return `\`${before}\` is removed`;
  return before === '' ? `\`${after}\` is inserted` : `\`${before}\` becomes \`${after}\``;
}

/** The change in a few characters. Where it is longer than `room`, what both sides share goes: `> → >=`. */
export function shortChange({ original, replacement, description, mutator }: Mutant, room = 48): string {
  if (original === null || replacement === null) return excerpt(description ?? mutator, 50);
  const [before = [], after = []] = [original, replacement].map((code) =>
    excerpt(code.slice(0, 2000), 2000).split(' '),
  );
  const canShrink = (): boolean =>
    before.length > 1 && after.length > 1 && [...before, ...after].join(' ').length > room;
  while (canShrink() && before[0] === after[0]) for (const words of [before, after]) words.shift();
  while (canShrink() && before.at(-1) === after.at(-1)) for (const words of [before, after]) words.pop();
  return `${excerpt(before.join(' '), 32)} → ${excerpt(after.join(' '), 32) || 'nothing'}`;
}

/** Two versions of long code, each cut so that the place where they part stays in view. */
function aroundDifference(original: string, replacement: string): [string, string] {
  const before = excerpt(original.slice(0, 2000), 2000);
  const after = excerpt(replacement.slice(0, 2000), 2000);
  let common = 0;
  while (common < before.length && before[common] === after[common]) common++;
  const skipped = common > 45 ? before.lastIndexOf(' ', common - 15) + 1 : 0;
  const cut = (code: string): string => excerpt((skipped > 0 ? '…' : '') + code.slice(skipped));
  return [cut(before), cut(after)];
}

function isUndetected({ status }: Mutant): boolean {
  return status === 'survived' || status === 'uncovered';
}

function mutantMessage(mutant: Mutant): string {
  const change = describeChange(mutant);
  if (mutant.status === 'survived') return `Tests still pass when ${change}.`;
  if (mutant.status === 'uncovered') return `No test reaches this code, so none would notice if ${change}.`;
  return `The last run did not try whether tests notice when ${change}: the mutant was suppressed.`;
}
