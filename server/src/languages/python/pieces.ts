import { lastWithin, type Piece, tailOf, words } from '../excerpt';
import type { Lexicon } from '../lexer';
import { type LogicalLine, layoutOf } from './lines';
import { needsIn } from './needs';

const definition = new RegExp(String.raw`(?:async\s+)?(def|class)\s+(${words.source})`, 'y');
const laterClause = /(?:elif|else|except|finally)\b/y;

/** The functions and classes at the top level, and the members of those classes. Null where brackets do not pair. */
export function pythonPieces(lexicon: Lexicon, text: string): Piece[] | null {
  const layout = layoutOf(lexicon, text);
  if (layout === null) return null;
  const { lines } = layout;
  const needs = needsIn(text, layout);
  const pieces: Piece[] = [];
  const addMembers = (from: number, to: number, parent: Piece | null): void => {
    const level = lines[from]?.indent ?? 0;
    const at = (index: number): LogicalLine =>
      lines[index] ?? { start: text.length, codeStart: text.length, indent: 0 };
    for (let first = from, next = from; first < to; first = next) {
      let head = first;
      while (head + 1 < to && text[at(head).codeStart] === '@') head++;
      for (next = head + 1; next < to && at(next).indent > level; ) next++;
      definition.lastIndex = at(head).codeStart;
      const [, keyword, title] = definition.exec(text) ?? [];
      if (title === undefined) continue;
      const [start, end] = [at(first).start, at(next).start];
      const isFunction = keyword === 'def';
      const isFixture = head > first && /^\s*@[\w.]*fixture\b/m.test(text.slice(start, at(head).start));
      const isTest = isFunction && !isFixture && /^(?:test|runTest$)/.test(title);
      // A test under an `if` is not a piece of its own, so its class must be kept or the test would be missed.
      const hidesTests = !isFunction && hasNestedDefinition(text, lines.slice(head + 1, next));
      const defines = isFunction ? [title] : [];
      const need = lastWithin(needs, { start, end });
      const piece = { start, end, parent, title, defines, isTest, isNeeded: need >= 0 || hidesTests };
      pieces.push(piece);
      if (!isFunction) addMembers(head + 1, next, piece);
      const rest = isFunction ? statementAfter(need, text, lines.slice(head + 1, next)) : undefined;
      if (rest !== undefined) pieces.push(tailOf(piece, { start: rest.start, end }));
    }
  };
  addMembers(0, lines.length, null);
  return pieces;
}

/** The first statement of a body that starts after this offset, and is not its very first. */
function statementAfter(offset: number, text: string, body: readonly LogicalLine[]): LogicalLine | undefined {
  return body.find(({ start, codeStart, indent }, index) => {
    if (index === 0 || start <= offset || indent !== body[0]?.indent) return false;
    laterClause.lastIndex = codeStart;
    return !laterClause.test(text) && text[body[index - 1]?.codeStart ?? 0] !== '@';
  });
}

/** Whether a class's body defines something within a compound statement. */
function hasNestedDefinition(text: string, body: readonly LogicalLine[]): boolean {
  const level = body[0]?.indent;
  let isInDefinition = false;
  return body.some(({ codeStart, indent }) => {
    if (indent !== level && isInDefinition) return false;
    definition.lastIndex = codeStart;
    const isDefinition = definition.test(text);
    if (indent === level) isInDefinition = isDefinition;
    return indent !== level && isDefinition;
  });
}
