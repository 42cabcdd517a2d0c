import { onceForEach } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { type Comment, depthChange, type Token } from '../comments';

export function wholeLines(text: SourceText, first: number, last: number): Range {
  return { start: text.lineStart(first), end: text.lineEnd(Math.min(last, text.lineCount)) };
}

/** The statement after a comment. One that ends a line of code hides that line. */
export function nextStatement(comment: Comment, tokens: readonly Token[], text: SourceText): Range {
  const line = text.lineAt(comment.start);
  const [previous, next] = [tokens[comment.next - 1], tokens[comment.next]];
  const endsCode = isOn(line, previous, text) && !isOn(line, next, text) && depthChange(previous as Token) <= 0;
  if (endsCode || next === undefined) return wholeLines(text, line, line);
  return { start: next.start, end: endOfStatement(tokens, comment.next) };
}

/** The line of a comment, with the block that opens on it. */
export function bracedStatement(comment: Comment, tokens: readonly Token[], text: SourceText): Range {
  const line = text.lineAt(comment.start);
  const own = wholeLines(text, line, line);
  const opens = tokens[comment.next - 1]?.word === '{' && isOn(line, tokens[comment.next - 1], text);
  return opens ? { ...own, end: Math.max(own.end, endOfStatement(tokens, comment.next - 1)) } : own;
}

/** For Python: the logical line of a comment, and the block under it. On a decorator, it includes the definition. */
export function indentedStatement(comment: Comment, tokens: readonly Token[], text: SourceText): Range {
  const line = text.lineAt(comment.start);
  const starts = logicalLines(tokens);
  const own = starts.findLastIndex((start) => start < comment.next);
  const first = tokens[starts[own] ?? -1];
  const isAlone = starts[own + 1] === comment.next || comment.next === tokens.length;
  if (first === undefined || (isAlone && !isOn(line, tokens[comment.next - 1], text))) return comment;
  let head = own;
  while (tokens[starts[head] ?? -1]?.word === '@') head++;
  const after = starts.find((start, index) => index > head && (tokens[start] as Token).indent <= first.indent);
  return { start: first.start, end: (tokens[(after ?? tokens.length) - 1] as Token).end };
}

/** The index of each token that starts a line outside all brackets. */
const logicalLines = onceForEach((tokens: readonly Token[]): number[] => {
  let depth = 0;
  return tokens.flatMap((token, index) => {
    const starts = depth === 0 && token.indent >= 0;
    depth = Math.max(depth + depthChange(token), 0);
    return starts ? index : [];
  });
});

const joinsLines = /^(?:[-+*/%&|^<>=?.:]+|else|catch|finally)$/;

function endOfStatement(tokens: readonly Token[], first: number): number {
  let depth = 0;
  for (let index = first; ; index++) {
    const [token, next] = [tokens[index] as Token, tokens[index + 1]];
    depth += depthChange(token);
    if (next === undefined || depth + Math.min(depthChange(next), 0) < 0) return token.end;
    if (depth > 0) continue;
    if (token.word === ';' || token.word === ',') return token.end;
    if (next.indent >= 0 && !joinsLines.test(token.word) && !joinsLines.test(next.word)) return token.end;
  }
}

function isOn(line: number, token: Token | undefined, text: SourceText): boolean {
  return token !== undefined && text.lineAt(token.start) <= line && line <= text.lineAt(token.end - 1);
}
