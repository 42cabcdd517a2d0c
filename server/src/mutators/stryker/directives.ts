import type { Range } from '../../base/source-text';
import type { Node } from '../../languages/syntax';
import { startsLine } from '../comment-text';
import { isOtherToolsComment, type ReadInstruction, readInstruction } from './comment-syntax';
import { anchorAt, commentAt, nextToken, restOfLine, type Script } from './script';

/** A comment that Stryker can read. */
export interface StrykerComment extends ReadInstruction {
  /** With the further lines of its reason. */
  readonly comment: Range;
  /** It applies to mutants that start in this range. Null when no node follows it, so that Stryker never sees it. */
  readonly reach: Range | null;
}

/** Words that look like a directive and are none: a comment that Stryker cannot read, or text in JSX or a template. */
export interface LookAlike {
  readonly range: Range;
  readonly kind: 'comment' | 'text';
}

export const mention = /stryker[ :-]{1,3}(?:disable|restore)\b/i;

/** Both lists are in source order, which is the order in which Stryker meets them. */
export function readDirectives(script: Script): { directives: StrykerComment[]; lookAlikes: LookAlike[] } {
  const { root, text } = script;
  const directives: StrykerComment[] = [];
  const lookAlikes: LookAlike[] = [];
  for (const { index } of text.text.matchAll(new RegExp(mention, 'gi'))) {
    const node = commentAt(root, index);
    if (node === null) {
      const { start, end } = text.trimmedLine(text.lineAt(index));
      const opensLine = index - start <= 3 && text.text.startsWith('//', start);
      if (opensLine) lookAlikes.push({ range: { start, end }, kind: 'text' });
    } else if (/^[\s/*]*$/.test(text.text.slice(node.startIndex, index))) {
      const comment = withContinuation(script, node);
      const instruction = readInstruction(text.slice(comment));
      if (instruction === null) lookAlikes.push({ range: comment, kind: 'comment' });
      else directives.push({ ...instruction, comment, reach: reachOf(script, comment.end, instruction.nextLine) });
    }
  }
  return { directives, lookAlikes };
}

/** The reach of a directive whose comment ends at `offset`. */
export function reachOf(script: Script, offset: number, nextLine: boolean): Range | null {
  const start = anchorAt(script, nextToken(script, offset));
  if (start === null) return null;
  return nextLine ? restOfLine(script.text.text, start) : { start, end: script.text.text.length };
}

/** The directive that Stryker obeys for a mutant: the last one that names its mutator and reaches its start. */
export function decidingDirective(
  all: readonly StrykerComment[],
  mutator: string,
  start: number,
): StrykerComment | undefined {
  return all.findLast((one) => one.reach && one.reach.start <= start && start < one.reach.end && names(one, mutator));
}

export function silences(directive: StrykerComment | undefined): directive is StrykerComment {
  return directive?.action === 'disable' && !directive.blank;
}

export function names({ mutators }: Pick<StrykerComment, 'mutators'>, mutator: string): boolean {
  return mutators.some((name) => name.toLowerCase() === mutator.toLowerCase() || name.toLowerCase() === 'all');
}

/** A reason often wraps onto the `//` lines below, of which Stryker reads none. */
function withContinuation({ text }: Script, node: Node): Range {
  const { startIndex: start } = node;
  if (!text.text.startsWith('//', start)) return { start, end: node.endIndex };
  let { end } = restOfLine(text.text, start);
  const mayWrap = startsLine(text, start) && text.text.slice(start, end).includes(':');
  for (let line = text.lineAt(start) + 1; mayWrap && end === text.lineEnd(line - 1); line++) {
    const next = text.lineText(line);
    if (!/^\s*\/\/(?!\/)\s*\S/.test(next) || mention.test(next) || isOtherToolsComment(next)) break;
    end = restOfLine(text.text, text.lineStart(line)).end;
  }
  return { start, end };
}
