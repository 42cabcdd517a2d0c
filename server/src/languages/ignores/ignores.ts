import { groupBy, remembered } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { familyOf } from '../code';
import { type Comment, readComments, type Token } from '../comments';
import { java } from '../java/java';
import { componentScripts, isComponent } from '../javascript/components';
import { scriptLexicon } from '../javascript/lexicon';
import type { Lexicon } from '../lexer';
import { languageOf } from '../registry';
import { attributesMatching } from '../rust/attributes';
import { type Directive, directives, rustAttribute } from './directives';
import { bracedStatement, indentedStatement, nextStatement, wholeLines } from './reach';
import { reasonIn } from './reason';

/** A comment or an attribute that tells a coverage tool to leave code out. */
export interface CoverageIgnore {
  /** The directive as it is written. */
  readonly label: string;
  readonly range: Range;
  /** What follows the directive in its comment and on its line. It may be empty. */
  readonly reason: string;
  /** The code that it hides, as far as tokens tell. */
  readonly hides: Range;
  readonly onlyBranches: boolean;
}

const known = new WeakMap<SourceText, { readonly file: string; readonly ignores: readonly CoverageIgnore[] }>();

/** In source order. This runs on every source file, so a file is lexed only if a cheap search finds a hint. */
export function coverageIgnores(file: string, text: SourceText): readonly CoverageIgnore[] {
  const last = known.get(text);
  if (last?.file === file) return last.ignores;
  const ignores = findIgnores(file, text);
  known.set(text, { file, ignores });
  return ignores;
}

function findIgnores(file: string, text: SourceText): readonly CoverageIgnore[] {
  const family = familyOf(file);
  // Several directives share a hint.
  const found = new Map<RegExp, boolean>();
  const hasHint = ({ hint }: Pick<Directive, 'hint'>): boolean => remembered(found, hint, () => hint.test(text.text));
  const suspected = directives.filter((directive) => (directive.family ?? family) === family && hasHint(directive));
  const mayHaveAttribute = family === 'rust' && hasHint(rustAttribute);
  const lexicon = suspected.length > 0 || mayHaveAttribute ? lexiconFor(file) : null;
  if (lexicon === null) return [];

  const { tokens, comments } = readComments(lexicon, isComponent(file) ? componentScripts(text).text : text.text);
  const source = { text, tokens, comments, lexicon, byLine: groupBy(comments, ({ start }) => text.lineAt(start)) };
  const inComments = comments.flatMap((comment) => ignoreIn(comment, suspected, source) ?? []);
  return [...inComments, ...(mayHaveAttribute ? attributeIgnores(source) : [])].sort(
    (a, b) => a.range.start - b.range.start,
  );
}

/** LCOV's markers are mostly used in C-like languages, whose comments and strings Java's lexicon reads well enough. */
function lexiconFor(file: string): Lexicon | null {
  if (isComponent(file)) return scriptLexicon;
  const language = /\.(?:[ch](?:pp|xx)?|cc|hh|mm?|cu|swift|kt)$/.test(file) ? java : languageOf(file);
  return language?.lexicon(file) ?? null;
}

interface LexedSource {
  readonly text: SourceText;
  readonly lexicon: Lexicon;
  readonly tokens: readonly Token[];
  readonly comments: readonly Comment[];
  readonly byLine: ReadonlyMap<number, readonly Comment[]>;
}

function ignoreIn(comment: Comment, suspected: readonly Directive[], source: LexedSource): CoverageIgnore | null {
  for (const directive of suspected) {
    const match = directive.pattern.exec(comment.body);
    if (match === null) continue;
    // Some tools allow no other word in the comment, so a second comment on the line may give the reason.
    const words = [comment.body.slice(match.index + match[0].length), ...laterOnLine(comment, source)];
    return {
      label: match[0].replace(/^[#\s]+/, '').replace(/\s+/g, ' '),
      range: { start: comment.start, end: comment.end },
      reason: reasonIn(words.join(' ')),
      hides: hiddenBy(comment, directive, match.groups ?? {}, source),
      onlyBranches: match.groups?.branch !== undefined,
    };
  }
  return null;
}

function hiddenBy(
  comment: Comment,
  { reach, stop }: Directive,
  { lines, branch }: Partial<Record<string, string>>,
  { text, tokens, comments, lexicon }: LexedSource,
): Range {
  const line = text.lineAt(comment.start);
  switch (reach) {
    case 'file':
      return wholeLines(text, 1, text.lineCount);
    case 'line':
      return wholeLines(text, line, line);
    case 'next':
      return lines === undefined ? nextStatement(comment, tokens, text) : wholeLines(text, line, line + Number(lines));
    case 'statement':
      return (lexicon.layout === 'blocks' ? indentedStatement : bracedStatement)(comment, tokens, text);
    case 'region': {
      const end = comments.find(({ start, body }) => {
        const match = start > comment.start ? stop?.exec(body) : null;
        return match && match.groups?.branch === branch;
      });
      return wholeLines(text, line, end === undefined ? text.lineCount : text.lineAt(end.start));
    }
  }
}

/** An attribute has no room for a reason, so that is a comment beside it, or one above it that is no documentation. */
function attributeIgnores(source: LexedSource): CoverageIgnore[] {
  const { text, tokens } = source;
  return attributesMatching(rustAttribute.pattern, tokens).map(({ range, code, item }) => {
    const above: string[] = [];
    for (let line = text.lineAt(range.start) - 1; line > 0 && /^\s*\/\/(?![/!])/.test(text.lineText(line)); line--)
      above.unshift(text.lineText(line).trim().slice(2));
    return {
      label: /coverage\(off|no_coverage/.exec(code)?.[0].replace('(off', '(off)') ?? code,
      range,
      reason: reasonIn(laterOnLine(range, source).join(' ')) || reasonIn(above.join(' ')),
      hides: item,
      onlyBranches: false,
    };
  });
}

function laterOnLine({ end }: Range, { text, byLine }: LexedSource): string[] {
  return (byLine.get(text.lineAt(end)) ?? []).filter(({ start }) => start >= end).map(({ body }) => body);
}
