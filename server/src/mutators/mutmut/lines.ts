import type { Range, SourceText } from '../../base/source-text';
import type { Node } from '../../languages/syntax';
import { type CodeWord, sharedEnds, wordsIn } from '../../languages/code-words';
import type { LineRange } from '../../model/run';
import type { SitedMutant } from '../tool';

// A pragma disables lines. mutmut drops each mutant whose node starts on a disabled line, or that changes code on one.

interface MutantLines {
  /** Where the node starts that mutmut replaced, which may be lines above the code that differs. */
  readonly anchor: number;
  readonly changed: LineRange;
}

const replacedWhole =
  /^(?:assignment|augmented_assignment|call|conditional_expression|lambda|match_statement|(?:binary|boolean|not|unary)_operator)$/;
const replacedAlone = /^(?:integer|float|string|true|false|break|continue)$/;

export function linesOfMutant(root: Node, text: SourceText, mutant: SitedMutant): MutantLines {
  const { range, replacement } = changeOf(text, mutant);
  const linesOf = (start: number, end: number): LineRange => ({
    first: text.lineAt(start),
    last: text.lineAt(Math.max(start, end - 1)),
  });
  // A removed argument takes with it the space after its comma, up to the next token.
  const space =
    text.text[range.end - 1] === ',' ? /^(?:\s|#.*)*/.exec(text.text.slice(range.end, range.end + 2000)) : null;
  const changed = linesOf(range.start, range.end + (space === null ? 0 : space[0].length + 1));
  const node = root.descendantForIndex(range.start, Math.max(range.end, range.start + 1));
  const isValueSwap = replacement !== 'None' && !/\b(?:and False|or True)$/.test(replacement);
  const isAlone = replacedAlone.test(node?.type ?? '') || replacement === 'copy' || isComparison(node);
  let owner = node?.parent ?? null;
  while (owner !== null && !replacedWhole.test(owner.type)) owner = owner.parent;
  if ((isValueSwap && isAlone) || owner === null) return { anchor: range.start, changed };
  // To rename a method, mutmut rebuilds the whole call.
  const renamesMethod = isValueSwap && node?.parent?.type === 'attribute';
  return { anchor: owner.startIndex, changed: renamesMethod ? linesOf(owner.startIndex, owner.endIndex) : changed };
}

export function isDropped(text: SourceText, { anchor, changed }: MutantLines, off: readonly LineRange[]): boolean {
  const line = text.lineAt(anchor);
  return off.some(
    ({ first, last }) => (first <= line && line <= last) || (first <= changed.last && changed.first <= last),
  );
}

/** The end of the last token of the logical line that holds `offset`: of its statements, or of a header's colon. */
export function logicalLineEnd(root: Node, text: SourceText, offset: number): number | null {
  for (let from = offset; ; ) {
    const statement = statementAt(root, from);
    if (statement === null) return null;
    const end = (colonOf(statement) ?? statement).endIndex;
    const rest = text.text.slice(end, text.lineEnd(text.lineAt(end)));
    const next = /[^\s;]/.exec(rest);
    if (next === null || next[0] === '#') return end;
    if (end + next.index <= from) return null;
    from = end + next.index;
  }
}

/** The lines that a pragma switches off when it follows the token that ends at `offset`. */
export function linesAfterToken(root: Node, text: SourceText, offset: number, wholeBlock: boolean): LineRange[] {
  const single = (at: number): LineRange => ({ first: text.lineAt(at), last: text.lineAt(at) });
  let statement = statementAt(root, offset - 1);
  if (statement === null) return [];
  const colon = colonOf(statement);
  if (colon?.endIndex === offset) {
    const body = wholeBlock ? statement.children.find((child) => child?.type === 'block') : undefined;
    const rest = body ? [{ first: text.lineAt(offset) + 1, last: text.lineAt(body.endIndex - 1) }] : [];
    return [single(statement.startIndex), ...rest];
  }
  if (statement.endIndex !== offset) return wholeBlock ? [] : [single(offset)];
  while (statement.previousNamedSibling?.endPosition.row === statement.startPosition.row)
    statement = statement.previousNamedSibling;
  const header = statement.parent?.parent;
  const followsHeader = header && colonOf(header)?.endPosition.row === statement.startPosition.row;
  return followsHeader ? [single(header.startIndex)] : [single(statement.startIndex), single(offset)];
}

/** The innermost statement, or clause such as `elif`, that holds `offset`. */
export function statementAt(root: Node, offset: number): Node | null {
  let node = root.descendantForIndex(offset, offset + 1);
  while (
    node !== null &&
    !/_statement$|^(?:function|class)_definition$|^(?:elif|else|except|except_group|finally|case)_clause$/.test(
      node.type,
    )
  ) {
    node = node.parent;
  }
  return node;
}

function colonOf(statement: Node): Node | undefined {
  return statement.children.find((child): child is Node => child?.type === ':');
}

function isComparison(node: Node | null): boolean {
  return node?.parent?.type === 'comparison_operator' || /^(?:is not|not in)$/.test(node?.parent?.type ?? '');
}

/** The mutant without the tokens at its start and end that stay as they are. */
function changeOf(text: SourceText, { file, range, replacement }: SitedMutant): { range: Range; replacement: string } {
  const isVisible = (word: CodeWord): boolean => word.text.trim() !== '';
  const before = wordsIn(file, text.slice(range), range.start).filter(isVisible);
  const after = wordsIn(file, replacement ?? '').filter(isVisible);
  const { head: shared, tail } = sharedEnds(before, after);
  // An insertion counts as a change of the token before it.
  const head = shared > 0 && shared + tail === before.length ? shared - 1 : shared;
  const lost = before.slice(head, before.length - tail);
  // The diff of a removed `case` runs from its pattern to the next `case` keyword, which is not part of the change.
  const last = lost.at(lost.at(-1)?.text === 'case' ? -2 : -1);
  const start = lost[0]?.start ?? range.start;
  const added = after.slice(head, after.length - tail).map((word) => word.text);
  return { range: { start, end: last?.end ?? start }, replacement: added.join(' ') };
}
