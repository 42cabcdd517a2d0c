import type { SourceText } from '../../base/source-text';
import { count, excerpt } from '../../base/words';
import type { Mutant } from '../../model/finding';
import { isCoverageFinding } from '../../model/findings';
import { firstLineOf, lastLineOf } from '../../model/line-finding';
import { shortChange } from '../change-words';
import type { SameThing } from '../gaps/entries';
import { titleOfSkip } from '../gaps/words';

/** A few words that say what a finding is without the source beside them. */
export function labelOf(findings: SameThing, text: SourceText | null): string {
  const [lead] = findings;
  const { kind, mutant, skip, message } = lead;
  if (mutant !== undefined) return changeInPlace(mutant, text);
  if (skip !== undefined) {
    const cause = skip.constructs[0]?.construct;
    if (findings.length === 1) return excerpt(titleOfSkip(lead) || 'The whole file', 80);
    return `${count(findings.length, 'skipped test')}: ${excerpt(cause?.titles.join(' > ') || cause?.label || titleOfSkip(lead), 80)}`;
  }
  if (!isCoverageFinding(lead)) return excerpt(message, 160);
  let line = firstLineOf(lead);
  while (line < lastLineOf(lead) && !/\w/.test(text?.lineText(line) ?? 'w')) line++;
  const code = excerpt(text?.lineText(line).slice(0, 400) ?? '', 60);
  return `${kind === 'uncovered' ? 'Never ran' : 'Branch not taken'}: ${code}`;
}

const token = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\p{L}\p{N}_$]+|[-+*/%&|^<>=!?]+|\s+|[^]/gu;

/** `grams [<= → <] 2000`: the part that changes, in the code around it. */
function changeInPlace(mutant: Mutant, text: SourceText | null): string {
  const { original, replacement, range, outdated } = mutant;
  const inPlace = text !== null && range !== null && !outdated;
  if (original === null || replacement === null)
    return `${shortChange(mutant)}${inPlace ? `: ${excerpt(text.slice(range), 50)}` : ''}`;
  const [before, after] = [original, replacement].map((code) => excerpt(code.slice(0, 2000), 2000)) as [string, string];
  if (/^(?:true|false)$/i.test(after) && /\W/.test(before)) return `Always ${after}: ${excerpt(before, 50)}`;
  if (after === '{}') return `Emptied: ${excerpt(before, 50)}`;
  const [from = [], to = []] = [before, after].map((code): string[] => code.match(token) ?? []);
  let [left, right] = ['', ''];
  while (from.length > 0 && from[0] === to[0] && to.shift() !== undefined) left += from.shift();
  while (from.length > 0 && from.at(-1) === to.at(-1) && to.pop() !== undefined) right = from.pop() + right;
  const [old, fresh] = [excerpt(from.join(''), 30), excerpt(to.join(''), 30)];
  if (left === '' && right === '') {
    if (old.length > 16 || !inPlace) return `${old || 'nothing'} → ${fresh || 'nothing'}`;
    left = text.text
      .slice(Math.max(text.lineStart(text.lineAt(range.start)), range.start - 200), range.start)
      .trimStart();
    right = text.text.slice(range.end, Math.min(text.lineEnd(text.lineAt(range.end)), range.end + 200));
  }
  const change = old === '' ? `${fresh} added` : fresh === '' ? `${old} removed` : `${old} → ${fresh}`;
  // The view is narrow, so little may stand before the change.
  const head = left.length > 18 ? `…${left.slice(-16).replace(/^[\udc00-\udfff]/, '')}` : left;
  return excerpt(`${head}[${change}]${right.replace(/\s*[{:;,]\s*$/, '')}`, 80);
}
