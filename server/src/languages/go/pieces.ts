import { lastWithin, type Piece, tailOf } from '../excerpt';
import { isWordCharacter, lex, type Lexicon } from '../lexer';
import { testName } from './sites';

/** Matches in every call that `readSites` takes for a skip. A comment may stand before the bracket. */
export const skipCall = /\b(?:Skip(?:f|Now)?|Short)\s*[([/]/;
/** A suite's tests are titled after the function that starts it. */
const needed = new RegExp(String.raw`${skipCall.source}|\bsuite\.Run\(`, 'g');
const opening = /(?:func|var|const|type|import)\b/y;

interface Declaration {
  readonly start: number;
  readonly keyword: string;
  /** The identifiers outside all brackets, or directly inside the parentheses of `var (…)`. */
  readonly words: string[];
  isGroup: boolean;
  /** The start offsets of the statements in its last pair of braces. `close` is the offset of the closing brace. */
  statements: number[];
  close: number;
}

/** The declarations at the top level. Null where brackets or semicolons leave doubt about their ends. */
export function goPieces(lexicon: Lexicon, text: string): Piece[] | null {
  const declarations = declarationsIn(lexicon, text);
  if (declarations === null) return null;
  const needs = Array.from(text.matchAll(needed), ({ index }) => index);
  // Subtests of the same name are numbered. With a suite or a repeated test name they can be in another function.
  const names = declarations.flatMap(({ keyword, words: [name = ''] }) =>
    keyword === 'func' && testName.test(name) ? name : [],
  );
  const mayCutBodies = !text.includes('suite.Run(') && new Set(names).size === names.length;
  return declarations.flatMap(({ start, keyword, words, statements, close }, index) => {
    const end = declarations[index + 1]?.start ?? text.length;
    const title = keyword === 'func' ? (words[0] ?? '') : '';
    const isMethod = text.startsWith('func (', start);
    const need = lastWithin(needs, { start, end });
    const piece = {
      start,
      end,
      parent: null,
      title,
      defines: keyword === 'type' || isMethod ? [] : keyword === 'func' ? [title] : words,
      isTest: testName.test(title) && title !== 'TestMain',
      isNeeded: need >= 0 || keyword === 'import',
    };
    const rest = mayCutBodies ? statements.find((statement) => statement > need) : undefined;
    return rest === undefined ? piece : [piece, tailOf(piece, { start: rest, end: close })];
  });
}

function declarationsIn(lexicon: Lexicon, text: string): Declaration[] | null {
  const declarations: Declaration[] = [];
  let open: Declaration | undefined;
  let depth = 0;
  let isClear = true;
  let isInBraces = false;
  let previousEnd = 0;
  lex(lexicon, text, 0, 0, (start, end, indent) => {
    const code = text.charCodeAt(start);
    if (depth === 0) {
      opening.lastIndex = start;
      const keyword = opening.exec(text)?.[0];
      // After an operator, `func` starts a value or a type.
      if (keyword?.length === end - start && indent >= 0 && (keyword !== 'func' || endsStatement(text, previousEnd))) {
        declarations.push((open = { start, keyword, words: [], isGroup: false, statements: [], close: 0 }));
      } else if (isWordCharacter(code)) open?.words.push(text.slice(start, end));
      else if (code === 40 && open?.words.length === 0) open.isGroup = open.keyword !== 'func';
      else if (code === 123 && open !== undefined) open.statements = [];
      else if (code === 59) isClear = false;
      isInBraces = code === 123;
    } else if (depth === 1 && open !== undefined) {
      if (code === 125) open.close = start;
      else if (open.isGroup && isWordCharacter(code)) open.words.push(text.slice(start, end));
      else if (open.keyword === 'func' && isInBraces && indent >= 0 && code !== 47) {
        if (text[previousEnd - 1] === '{' || endsStatement(text, previousEnd)) open.statements.push(start);
      }
    }
    depth += bracketStep(code);
    // A directive such as `//go:noinline` is a token to the lexer.
    if (code !== 47 || end - start < 3) previousEnd = end;
    return isClear && depth >= 0;
  });
  return isClear && depth === 0 ? declarations : null;
}

function endsStatement(text: string, end: number): boolean {
  return isWordCharacter(text.charCodeAt(end - 1)) || /[)\]}"'`]/.test(text.charAt(end - 1));
}

/** How a token changes the number of open brackets, given its first character. */
function bracketStep(code: number): number {
  if (code === 40 || code === 91 || code === 123) return 1;
  return code === 41 || code === 93 || code === 125 ? -1 : 0;
}
