import { bracketStep, lastMatchIn, type Piece, tailOf, words } from '../excerpt';
import { lex, type Lexicon } from '../lexer';

/** A statement's first line, with the lines that continue it. */
interface Line {
  readonly start: number;
  readonly codeStart: number;
  readonly indent: number;
}

const skipWord = /[sS]kip|xfail|parametrize/;
const definition = new RegExp(String.raw`(?:async\s+)?(def|class)\s+(${words.source})`, 'y');
const laterClause = /(?:elif|else|except|finally)\b/y;
const boundName = new RegExp(String.raw`\bas[\s\\]+(${words.source})|(?<![\w.])(${words.source})[\s\\]*[=:]`, 'g');

/** The functions and classes at the top level, and the members of those classes. Null where brackets do not pair. */
export function pythonPieces(lexicon: Lexicon, text: string): Piece[] | null {
  const lines = linesIn(lexicon, text);
  if (lines === null) return null;
  // An import anywhere decides what a name means in all of the file.
  const needs = [
    skipWord.source,
    String.raw`\bimport\b`,
    ...aliasesIn(text, lines).map((name) => `(?<!\\w)${name}(?!\\w)`),
  ];
  const lastNeed = lastMatchIn(text, new RegExp(needs.join('|'), 'g'));
  const pieces: Piece[] = [];
  const addMembers = (from: number, to: number, parent: Piece | null): void => {
    const level = lines[from]?.indent ?? 0;
    const at = (index: number): Line => lines[index] ?? { start: text.length, codeStart: text.length, indent: 0 };
    for (let first = from, next = from; first < to; first = next) {
      let head = first;
      while (head + 1 < to && text[at(head).codeStart] === '@') head++;
      for (next = head + 1; next < to && at(next).indent > level; ) next++;
      definition.lastIndex = at(head).codeStart;
      const [, keyword, title] = definition.exec(text) ?? [];
      if (title === undefined) continue;
      const [start, end] = [at(first).start, at(next).start];
      const isFunction = keyword === 'def';
      const isFixture = /^\s*@[\w.]*fixture\b/m.test(text.slice(start, at(head).start));
      const isTest = isFunction && !isFixture && /^(?:test|runTest$)/.test(title);
      // A test under an `if` is no piece, and would be left out with its class unseen.
      const hidesTests = !isFunction && hasNestedDefinition(text, lines.slice(head + 1, next));
      const defines = isFunction ? [title] : [];
      const need = lastNeed({ start, end });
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
function statementAfter(offset: number, text: string, body: readonly Line[]): Line | undefined {
  return body.find(({ start, codeStart, indent }, index) => {
    if (index === 0 || start <= offset || indent !== body[0]?.indent) return false;
    laterClause.lastIndex = codeStart;
    return !laterClause.test(text) && text[body[index - 1]?.codeStart ?? 0] !== '@';
  });
}

function linesIn(lexicon: Lexicon, text: string): Line[] | null {
  const lines: Line[] = [];
  let depth = 0;
  lex(lexicon, text, 0, 0, (codeStart, _end, indent) => {
    if (depth === 0 && indent >= 0) lines.push({ start: text.lastIndexOf('\n', codeStart) + 1, codeStart, indent });
    depth += bracketStep(text.charCodeAt(codeStart));
    return depth >= 0;
  });
  return depth === 0 ? lines : null;
}

/** Every name that may stand for a skip, after `needs_db = pytest.mark.skipif(…)` or `import skip as later`. */
function aliasesIn(text: string, lines: readonly Line[]): string[] {
  const lastSkipWord = lastMatchIn(text, new RegExp(skipWord, 'g'));
  const names = new Set<string>();
  let definitionIndent = Infinity;
  for (const [index, { codeStart: start, indent }] of lines.entries()) {
    const end = lines[index + 1]?.start ?? text.length;
    if (indent <= definitionIndent) {
      definition.lastIndex = start;
      definitionIndent = definition.test(text) ? indent : Infinity;
    }
    if (lastSkipWord({ start, end }) < 0 || text[start] === '@') continue;
    const code = text.slice(start, end);
    // Only an assignment outside all functions and classes makes an alias.
    if (definitionIndent !== Infinity && !/\bimport\b/.test(code)) continue;
    for (const [, imported, assigned] of code.matchAll(boundName)) names.add(imported ?? assigned ?? '');
  }
  return [...names];
}

/** Whether a class's body defines something within a compound statement. */
function hasNestedDefinition(text: string, body: readonly Line[]): boolean {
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
