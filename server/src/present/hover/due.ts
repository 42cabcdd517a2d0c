import { codeBlock, plainMarkdown } from '../../base/markdown';
import { count, excerpt } from '../../base/words';
import type { Mutant } from '../../model/finding';
import { mutantDiff } from '../mutant-diff';
import type { HoverParts } from './parts';

/** The mutants on a line that have no verdict for the current tests. They are not findings, so nothing else shows them. */
export function dueSections(line: number, parts: HoverParts): string[] {
  const { stored, text } = parts.view.result;
  const due = stored?.due.filter(({ range }) => range !== null && text.lineAt(range.start) === line) ?? [];
  const [first] = due;
  if (first === undefined) return [];
  const diff = mutantDiff(first, text, 6);
  const more = due.length > 1 ? [`And ${count(due.length - 1, 'more mutant')} on this line.`] : [];
  return [[headingOf(first), ...(diff === null ? [] : [codeBlock('diff', diff)]), ...more].join('\n\n')];
}

function headingOf({ verdict }: Mutant): string {
  if (verdict?.status === 'pending') return '**Not tested yet.** No test has run against this change:';
  const killer = verdict?.basis?.killer?.label;
  const by = killer === undefined ? 'The tests' : plainMarkdown(excerpt(killer, 80));
  return `**Was killed; test it again.** ${by} noticed this change, and something that the kill rests on has changed since:`;
}
