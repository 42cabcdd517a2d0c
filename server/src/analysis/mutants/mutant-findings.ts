import type { SourceText, Span } from '../../base/source-text';
import { excerpt } from '../../base/words';
import type { MutantTally, StoredNews } from '../../model/evidence';
import type { Finding, Mutant, Review } from '../../model/finding';
import { outdatedPrefix } from '../../model/line-finding';
import { needsTesting } from '../../model/results';
import { isUndetected } from '../../reviews/ledger-match';
import { PlacedMutant } from './placed-mutant';
import { toolOf } from '../../mutators/registry';

/** `reopened` holds the ids of mutants that the tool passed over for a suppression that no longer excuses them. */
export function mutantFindings(
  mutants: readonly Mutant[],
  reviews: ReadonlyMap<Mutant, Review>,
  reopened: ReadonlySet<string>,
  today: SourceText | null,
): Finding[] {
  const findings: Finding[] = [];
  for (const mutant of mutants) {
    const review = reviews.size === 0 ? undefined : reviews.get(mutant);
    const wasSuppressed = mutant.status === 'ignored' && (review !== undefined || reopened.has(mutant.id));
    if (!isUndetected(mutant) && !wasSuppressed) continue;
    findings.push(
      new MutantFinding(mutant, mutant.range === null || today === null ? null : today.spanOf(mutant.range), review),
    );
  }
  return findings;
}

/** As with a `LineFinding`, the id and the message are worked out when asked for, so it must not be spread. */
class MutantFinding implements Finding {
  readonly kind: 'survivor' | 'uncovered-mutant';
  readonly state: 'open' | 'reviewed';
  readonly advisory = false;
  readonly outdated: boolean;
  readonly file: string | null;
  readonly report: string;

  constructor(
    readonly mutant: Mutant,
    readonly span: Span | null,
    readonly review: Review | undefined,
  ) {
    this.kind = mutant.status === 'uncovered' ? 'uncovered-mutant' : 'survivor';
    this.state = review === undefined ? 'open' : 'reviewed';
    this.outdated = mutant.outdated;
    this.file = mutant.file;
    this.report = mutant.report;
  }

  get id(): string {
    return this.mutant.id;
  }

  get message(): string {
    return (this.outdated ? outdatedPrefix : '') + mutantMessage(this.mutant);
  }
}

export function tallyMutants(mutants: readonly Mutant[], reviews: ReadonlyMap<Mutant, Review>): MutantTally[] {
  const tallies: { -readonly [Key in keyof MutantTally]: MutantTally[Key] }[] = [];
  for (const mutant of mutants) {
    const { status, report } = mutant;
    let tally = tallies.find((known) => known.report === report);
    if (tally === undefined) {
      tally = { report, killed: 0, timeout: 0, survived: 0, uncovered: 0, reviewed: 0 };
      if (mutant instanceof PlacedMutant && mutant.narrow !== null) tally.narrow = { ...mutant.narrow, unrun: 0 };
      tallies.push(tally);
    }
    if (reviews.size > 0 && reviews.has(mutant)) tally.reviewed++;
    else if (status === 'pending' && tally.narrow) tally.narrow = { ...tally.narrow, unrun: tally.narrow.unrun + 1 };
    else if (status === 'killed' || status === 'timeout' || status === 'survived' || status === 'uncovered')
      tally[status]++;
  }
  return tallies;
}

/** What the store says of a file's mutants besides their tally. Undefined when it has none of them. */
export function storedNews(mutants: readonly Mutant[]): StoredNews | undefined {
  let news: { due: Mutant[]; unbuilt: number; invalid: number; pulledFrom?: string } | undefined;
  for (const mutant of mutants) {
    const { verdict, status, outdated } = mutant;
    if (verdict === undefined) continue;
    news ??= { due: [], unbuilt: 0, invalid: 0 };
    news.pulledFrom ??= verdict.pulledFrom;
    if (status === 'unbuilt' || status === 'invalid') news[status]++;
    else if (needsTesting(verdict) && !outdated) news.due.push(mutant);
  }
  return news;
}

/** `total > 50` becomes `total >= 50`, or the tool's own words where it gives no code. */
export function describeChange({ tool, original, replacement, description, mutator, twin }: Mutant): string {
  const which = twin ? `, number ${twin.number} of ${twin.of} on the line` : '';
  if (original === null || replacement === null)
    return `the line is changed (${excerpt(description ?? mutator, 120)}${which})`;
  if (mutator === 'EmptiedFunction') {
    const value = /^\{ (?:return ?)?(.*?);? ?\}$/.exec(replacement)?.[1];
    return value ? `the function only returns \`${excerpt(value)}\`` : 'the function does nothing';
  }
  const argument = replacement === '' ? toolOf(tool)?.removedCode?.(original) : null;
  const [before, after] = aroundDifference(argument ?? original, replacement);
  if (after === '') return `\`${before}\` is removed`;
  return before === '' ? `\`${after}\` is inserted` : `\`${before}\` becomes \`${after}\``;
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

function mutantMessage(mutant: Mutant): string {
  const change = describeChange(mutant);
  if (mutant.status === 'survived') return `Tests still pass when ${change}.`;
  if (mutant.status === 'uncovered') return `No test reaches this code, so none would notice if ${change}.`;
  return `The last run did not try whether tests notice when ${change}: the mutant was suppressed.`;
}
