import { ranElsewhere } from '../../analysis/skips/jobs';
import { groupBy } from '../../base/collections';
import { codeSpan, plainMarkdown } from '../../base/markdown';
import { count } from '../../base/words';
import type { Finding } from '../../model/finding';
import { neverRan } from '../../model/findings';
import { type SameThing, sayOnce } from '../gaps/entries';
import { messageOfEntry } from '../gaps/words';
import type { HoverParts } from './parts';

const mostCards = 8;

/** A card for each skip on a line. The tests that one construct skips share a card, unless their reviews differ. */
export function skipSection(skips: readonly Finding[], parts: HoverParts): string {
  const { file, text } = parts.view.result;
  const facts = { file, text, coverage: null, change: null, hasBaseline: false, failing: new Set<Finding>() };
  const byReview = groupBy(skips, ({ review }) => JSON.stringify([review?.file, review?.reason, review?.owner]));
  const things = [...byReview.values()].flatMap((alike) => sayOnce(alike, facts));
  const others = things.slice(mostCards).flat().length;
  return [
    ...things.slice(0, mostCards).flatMap((same) => skipCard(same, parts)),
    ...(others === 0 ? [] : [`And ${count(others, 'more skipped test')} here.`]),
    parts.source(skips),
  ]
    .filter((part) => part !== '')
    .join('\n\n');
}

function skipCard(findings: SameThing, parts: HoverParts): string[] {
  const [lead] = findings;
  const { skip, review, advisory } = lead;
  const open = neverRan(lead) ? 'Never ran' : skip?.reported === true ? 'Skipped test' : 'Can skip a test';
  const noun = review !== undefined ? 'Reviewed skip' : open;
  const title =
    findings.length === 1 ? noun : count(findings.length, review === undefined ? 'skipped test' : 'reviewed skip');
  const cause = skip?.reported === true ? skip.constructs[0] : undefined;
  const where = cause === undefined || cause.file === lead.file ? '' : ` in ${plainMarkdown(cause.file)}`;
  return [
    parts.heading(title, lead, messageOfEntry({ findings, unreached: false })),
    ...(cause === undefined || findings.length > 1
      ? []
      : [`It is skipped by ${codeSpan(cause.construct.label)}${where}.`]),
    ...parts.baselined(lead),
    ...(advisory && review === undefined ? [whyHarmless(lead)] : []),
    review === undefined
      ? parts.actions(findings, [['Add to allow-list', 'allowSkip']])
      : parts.review(findings, review),
  ];
}

function whyHarmless(finding: Finding): string {
  const { skip } = finding;
  if (neverRan(finding)) return 'It does not fail the gate, since a filter may have left it out on purpose.';
  if (skip?.reported === true) return 'It needs no review, since it passed in another job.';
  return skip !== undefined && ranElsewhere(skip)
    ? 'It does not fail the gate. Once the project has a skip allow-list, it needs a review or `ran_elsewhere`.'
    : 'It fails the gate only once the project has a skip allow-list.';
}
