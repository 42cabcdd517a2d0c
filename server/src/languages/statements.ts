import type { SourceText } from '../base/source-text';
import { lex, type Lexicon } from './lexer';

/** How a language's statements are split. When in doubt, two statements are merged; one is never split in two. */
export interface StatementRules {
  /**
   * `semicolon`: a line break ends nothing. `line`: it ends a statement outside brackets. `operator`: as `line`,
   * unless an operator comes before it. `operators`: unless an operator comes before or after it.
   */
  readonly ending: 'semicolon' | 'line' | 'operator' | 'operators';
  /** Tokens that only a block holds, and that make a comma in it end a statement, as `=>` does in a Rust `match`. */
  readonly armMarks?: readonly string[];
  /** Whether coverage tools count it. Each text is tokens joined by one space; `within` is from the outermost. */
  runs(code: string, within: readonly string[]): boolean;
}

/** A simple statement, or the head of a block. Statements in a block count separately, even in an expression. */
export interface Statement {
  /** Ascending. */
  readonly lines: readonly number[];
  readonly runs: boolean;
}

interface StatementToken {
  readonly word: string;
  readonly first: number;
  readonly last: number;
  readonly startsLine: boolean;
  readonly followsSpace: boolean;
  readonly inTemplate: boolean;
}

interface OpenStatement {
  readonly lines: number[];
  readonly words: string[];
  readonly parent: OpenStatement | null;
}

interface OpenBracket {
  readonly closer: string;
  readonly kind: 'value' | 'block' | 'arms';
  /** The statement that holds the opening bracket. */
  readonly owner: OpenStatement;
}

const closers = new Map([
  ['(', ')'],
  ['[', ']'],
  ['{', '}'],
]);
const beforeValue = /^(?:[=([,:?]|\|\||&&|\?\?|\.\.\.|return|import|export|type|const|let|var|default|yield)$/;
const beforeBlock = /^(?:\)|=>|else|try|finally|do)$/;
const operatorAtEnd = /^(?!\+\+$|--$|[:!]$)[-+*/%&|^<>=!?.,:\\]+$/;
const operatorAtStart = /^(?!\+\+$|--$|!$)(?:[-+*/%&|^<>=!?.,:]+|as|satisfies|instanceof|extends|implements)$/;

/** Uses only tokens, so that it is quick enough for each keystroke and tolerates code that does not parse. */
export function readStatements(lexicon: Lexicon, rules: StatementRules, text: SourceText): Statement[] {
  const tokens = tokensOf(lexicon, text);
  const braces = rules.ending === 'line' ? new Map<number, OpenBracket['kind']>() : kindsOfBraces(tokens, rules);
  const drafts: OpenStatement[] = [];
  const frames: OpenBracket[] = [];
  let current: OpenStatement | null = null;
  for (const [index, token] of tokens.entries()) {
    const { word } = token;
    const closed = close(frames, word);
    const frame = frames.at(-1);
    const inValue = frame?.kind === 'value';
    if (closed !== undefined) {
      // After a block such as that of an `if`, what follows on the line is a statement of its own.
      const resumes = closed.kind === 'value' || inValue || operatorAtStart.test(tokens[index + 1]?.word ?? '');
      current = resumes ? closed.owner : null;
      if (current === null) continue;
    } else if (
      !inValue &&
      token.startsLine &&
      !endsInConditional(current) &&
      breaksBetween(tokens[index - 1], token, rules)
    )
      current = null;
    if (current === null) {
      current = { lines: [], words: [], parent: frame?.owner ?? null };
      drafts.push(current);
    }
    current.words.push(word);
    for (let line = Math.max(token.first, (current.lines.at(-1) ?? 0) + 1); line <= token.last; line++)
      current.lines.push(line);
    const closer = closers.get(word);
    const kind = braces.get(index) ?? 'value';
    if (closer !== undefined) frames.push({ closer, kind, owner: current });
    if (kind !== 'value' || (word === ';' && !inValue) || (word === ',' && frame?.kind === 'arms')) current = null;
  }
  const codes = new Map(drafts.map((draft) => [draft, draft.words.join(' ')]));
  return [...codes].map(([{ lines, parent }, code]) => {
    const within: string[] = [];
    for (let outer = parent; outer !== null; outer = outer.parent) within.unshift(codes.get(outer) as string);
    return { lines, runs: !isPunctuation(code) && rules.runs(code, within) };
  });
}

/** Closing brackets and the like, which say nothing of the statement that they end. */
export function isPunctuation(code: string): boolean {
  return /^[\s)\]};,]*$/.test(code);
}

function tokensOf(lexicon: Lexicon, text: SourceText): StatementToken[] {
  const tokens: StatementToken[] = [];
  lex(lexicon, text.text, 0, 0, (start, end, indent, inTemplate) => {
    const [first, last] = [text.lineAt(start), text.lineAt(end - 1)];
    const followsSpace = indent < 0 && text.text[start - 1] === ' ';
    tokens.push({ word: text.text.slice(start, end), first, last, startsLine: indent >= 0, followsSpace, inTemplate });
  });
  return tokens;
}

/** Takes the bracket that `word` closes off the stack, with those above it that were never closed. */
function close<Open extends { readonly closer: string }>(stack: Open[], word: string): Open | undefined {
  const depth = word === '}' ? stack.findLastIndex(({ closer }) => closer === word) : stack.length - 1;
  return stack[depth]?.closer === word ? stack.splice(depth)[0] : undefined;
}

/** Any other colon at the end of a line ends a label or a `case`. */
function endsInConditional(statement: OpenStatement | null): boolean {
  return statement?.words.at(-1) === ':' && statement.words.includes('?');
}

function breaksBetween(
  previous: StatementToken | undefined,
  next: StatementToken,
  { ending }: StatementRules,
): boolean {
  if (ending === 'semicolon' || ending === 'line') return ending === 'line';
  const endsTypeArguments = /^>+$/.test(previous?.word ?? '') && previous?.followsSpace === false && !next.inTemplate;
  if (operatorAtEnd.test(previous?.word ?? '') && !endsTypeArguments) return false;
  return ending === 'operator' || !(operatorAtStart.test(next.word) || previous?.word.endsWith('${') === true);
}

/**
 * Classifies each `{`, by token index. It opens a value if a value is expected there, or if its lines end in commas.
 */
function kindsOfBraces(
  tokens: readonly StatementToken[],
  { armMarks = [] }: StatementRules,
): Map<number, OpenBracket['kind']> {
  const kinds = new Map<number, OpenBracket['kind']>();
  const open: { readonly closer: string; readonly index: number; certain: boolean }[] = [];
  for (const [index, { word, inTemplate }] of tokens.entries()) {
    const closer = closers.get(word);
    const top = open.at(-1);
    if (closer !== undefined) {
      const previous = tokens[index - 1]?.word ?? ';';
      const certain = beforeBlock.test(previous);
      open.push({ closer, index, certain });
      if (word === '{') kinds.set(index, !certain && (inTemplate || beforeValue.test(previous)) ? 'value' : 'block');
    } else if (close(open, word) === undefined && top?.closer === '}') {
      if (armMarks.includes(word)) kinds.set(top.index, 'arms');
      else if (word === ';' && kinds.get(top.index) === 'value') kinds.set(top.index, 'block');
      else if (word === ',' && !top.certain && tokens[index + 1]?.startsLine === true) kinds.set(top.index, 'value');
      top.certain ||= word === ';' || armMarks.includes(word);
    }
  }
  return kinds;
}
