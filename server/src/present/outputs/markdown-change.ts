import { formatFigure } from '../../analysis/gate/figures';
import type { Verdict } from '../../analysis/gate/verdict';
import { sum } from '../../base/collections';
import { plainMarkdown, sentenceMarkdown } from '../../base/markdown';
import { count } from '../../base/words';
import type { ChangeSummary } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { lineCountOf, placeOf } from '../../model/findings';
import { findingKinds, isCodeKind, kinds } from '../../model/kinds';
import { capped, share, table, titled } from './markdown-parts';

/** For the person who approves a change: what it makes better and worse, and the reviews that come with it. */
export function changeSections(verdict: Verdict): string[] {
  const { change } = verdict.evidence;
  if (change === undefined) return [];
  const weakenings = verdict.besidesLines.filter(({ kind }) => kind === 'weakening');
  const failing = new Set(verdict.failing);
  const plain = sentencesOf(verdict, change);
  const worse = [
    ...weakenings
      .filter(({ state }) => state === 'open')
      .toSorted((a, b) => Number(failing.has(b)) - Number(failing.has(a)))
      .map((one) => `${failing.has(one) ? '❌' : '⚠️'} ${plainMarkdown(placeOf(one))} ${sentenceMarkdown(one.message)}`),
    ...plain.worse.map(sentenceMarkdown),
  ];
  const excused = weakenings.flatMap((one) => (one.review ? [[placeOf(one), one.message, one.review.reason]] : []));
  const reviews = change.reviews.map(({ file, line, subject, reason }) => [`${file}:${line}`, subject, reason]);
  return [
    titled('Better', list(plain.better.map(sentenceMarkdown), 'Nothing that Unproven measures.')),
    titled('Worse', list(worse, excused.length > 0 ? 'Only what it gives a reason for, below.' : 'Nothing.')),
    table('Reviews that this change adds', ['Place', 'What it excuses', 'Reason'], [...excused, ...reviews], (row) =>
      row.map((cell) => cell.replaceAll('`', '')),
    ),
  ];
}

/** The "Better" and "Worse" lists as plain text. Null when no change is judged. */
export function betterAndWorse(verdict: Verdict): { better: string[]; worse: string[] } | null {
  const { change } = verdict.evidence;
  if (change === undefined) return null;
  const { better, worse } = sentencesOf(verdict, change);
  const weakenings = verdict.besidesLines.filter(({ kind, state }) => kind === 'weakening' && state === 'open');
  return { better, worse: [...weakenings.map((one) => `${placeOf(one)}: ${one.message}`), ...worse] };
}

function sentencesOf(verdict: Verdict, change: ChangeSummary): { better: string[]; worse: string[] } {
  const { figure = null } = verdict.changed ?? {};
  const covered =
    figure !== null && figure.reached > 0 ? [`has tests that run ${formatFigure(figure)} of what it changes`] : [];
  const whole = (clauses: string[]): string[] => clauses.map((clause) => `It ${clause}.`);
  return { better: whole([...change.better, ...covered]), worse: whole([...change.worse, ...openFindings(verdict)]) };
}

function list(items: readonly string[], none: string): string {
  return items.length === 0 ? `${none}\n` : capped(items, share.table, 'item', (item) => `- ${item}\n`);
}

/** The verdict's findings are already filtered to those that the change introduces. */
function openFindings({ findings }: Verdict): string[] {
  const amount = (kind: Finding['kind'], weigh: (finding: Finding) => number = () => 1): number =>
    sum(findings, (one) => (one.kind === kind && one.state === 'open' && one.baselined !== true ? weigh(one) : 0));
  const uncovered = amount('uncovered', lineCountOf);
  return [
    ...findingKinds.filter(isCodeKind).flatMap((kind) => {
      const { failure } = kinds[kind];
      return failure === null || amount(kind) === 0 ? [] : `leaves ${count(amount(kind), failure[0], failure[1])}`;
    }),
    ...(uncovered === 0 ? [] : [`leaves ${count(uncovered, 'changed line')} that no test ran`]),
  ];
}
