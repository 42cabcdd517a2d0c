import { jobsSentence } from '../../analysis/skips/jobs';
import { because } from '../../analysis/skips/skip-findings';
import { count, excerpt, sentence, someOf } from '../../base/words';
import type { Finding } from '../../model/finding';
import { lineCountOf, neverRan } from '../../model/findings';
import { type FindingKind, findingKinds, kinds } from '../../model/kinds';
import { firstLineOf, outdatedPrefix } from '../../model/line-finding';
import { explainMutant } from '../explain/explain';
import type { Concern } from '../ranking';
import type { GapEntry, Gap } from './gaps';

/** One sentence on why a gap is worth closing, and what decides its rank. */
export function whyOf(gap: Gap): string {
  const { known, changed, fails, outdated, entries } = gap;
  const [lead] = entries[0].findings;
  const standing = [
    ...(changed ? ['is in changed code'] : []),
    ...(fails ? ['fails the gate'] : []),
    ...(known
      ? [lead.state === 'reviewed' ? 'is reviewed' : lead.baselined && !lead.old ? 'is in the baseline' : 'is old']
      : []),
    ...(outdated ? ['may have changed since the report'] : []),
  ];
  return `${stakes[gap.concern](gap)}${standing.length === 0 ? '' : `; it ${standing.join(' and ')}`}.`;
}

const stakes: Readonly<Record<Concern, (gap: Gap) => string>> = {
  project: ({ entries }) => kinds[entries[0].findings[0].kind].title,
  body: () => 'Tests run this function, yet pass with its whole body replaced',
  boundary: ({ size }) => `Tests miss ${count(size, 'moved boundary', 'moved boundaries')}, as in an off-by-one error`,
  logic: ({ size }) => `Tests miss ${count(size, 'change')} to what this code decides or computes`,
  skip: ({ entries }) => {
    const skips = entries.flatMap(({ findings }) => findings).flatMap(({ skip }) => skip ?? []);
    if (neverRan(entries[0].findings[0])) return 'The source declares tests here that never ran';
    const reported = skips.filter((skip) => skip.reported).length;
    return reported === 0 ? 'A skip here lets tests pass without running' : `${count(reported, 'test')} did not run`;
  },
  'never-called': () => 'No test calls this function',
  value: ({ size }) => `Tests miss ${count(size, 'change')} to a value or an effect of this code`,
  unreached: () => 'No test reaches a part of this code',
  branch: ({ size }) => `${count(size, 'line')} ran without taking every branch`,
  message: () => 'Only messages or logging go unchecked here',
  'idle-test': () => 'This test would pass with wrong code too',
  ignored: () => 'A comment hides code here from coverage',
};

/** What an entry says, in place of the messages of all its findings. */
export function messageOfEntry({ findings, unreached }: Pick<GapEntry, 'findings' | 'unreached'>): string {
  const [lead, second] = findings;
  const prefix = lead.outdated ? outdatedPrefix : '';
  if (unreached && lead.kind === 'survivor') return `${lead.message} Coverage shows that no test runs this line.`;
  if (second === undefined) return lead.message;
  if (lead.skip === undefined) return `${lead.message} The branch on line ${firstLineOf(second)} never goes this way.`;
  const { constructs, marker, reason } = lead.skip;
  const label = constructs[0]?.construct.label;
  const tests = `${count(findings.length, 'test')} (${someOf(findings.map(titleOfSkip))})`;
  const what = label === undefined ? `${tests} did not run` : `\`${excerpt(label)}\` kept ${tests} from running`;
  const without = marker === null ? '' : ` without ${excerpt(marker.component)}`;
  return `${prefix}${what}${without}${because(reason)}${jobsSentence(lead.skip)}`;
}

/** `2 survivors`, `5 uncovered lines`: how many there are of each kind, in the order of `order`. */
export function tallyOf(findings: Iterable<Finding>, order: readonly FindingKind[] = findingKinds): string[] {
  const amounts = new Map<FindingKind, number>();
  for (const finding of findings) {
    const { kind } = finding;
    amounts.set(kind, (amounts.get(kind) ?? 0) + (kind === 'uncovered' ? lineCountOf(finding) : 1));
  }
  return order.flatMap((kind) => {
    const amount = amounts.get(kind);
    const many = kinds[kind].plural.toLowerCase();
    return amount === undefined ? [] : count(amount, many.replace(/(?<=ch)es$|s$/, ''), many);
  });
}

/** A skip's test without its file. */
export function titleOfSkip({ skip, file }: Finding): string {
  return (skip?.test ?? '').slice(file === null ? 0 : `${file}::`.length);
}

const reachIt = 'No test reaches this code. Write one that gets here and checks the outcome, or remove the code.';

/** What to do about a finding. `unreached` is as `isUnreached` says. */
export function adviceOf(finding: Finding, unreached: boolean): string {
  const { kind, mutant, review, fixes = [] } = finding;
  if (review !== undefined) return `Nothing is needed: ${review.file}:${review.line} excuses it (${review.reason}).`;
  if (unreached || kind === 'uncovered') return reachIt;
  if (mutant !== undefined) return explainMutant(mutant).hint;
  if (kind === 'partial-branch') return 'Add a test in which the condition goes the other way.';
  if (kind === 'idle-test') return kinds[kind].remedy;
  if (kind === 'skip') return 'Make the test run, or have the skip reviewed with `unproven allow`.';
  if (kind === 'ignored') return 'Test the code and remove the comment, or give a reason in the comment.';
  if (kind === 'floor') return 'Close gaps in the files under this floor. `unproven explain FOLDER` lists them.';
  if (kind === 'run') return 'Put the run right, and write its report again.';
  return fixes[0] === undefined ? 'Do as the message says, and check again.' : sentence(fixes[0].title);
}
