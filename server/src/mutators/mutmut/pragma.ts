import type { Range, SourceText } from '../../base/source-text';
import { descendants } from '../../languages/nodes';
import type { Node } from '../../languages/syntax';
import { oneLine, startsLine } from '../comment-text';
import type { LineRange } from '../../model/run';
import { linesAfterToken, statementAt } from './lines';

/** One `# pragma: no mutate`. */
export interface Pragma {
  /** The pragma and its reason, without the comments for other tools that share its line. */
  readonly range: Range;
  /** Empty when there is none. */
  readonly reason: string;
  /** The lines that it switches off. */
  readonly off: readonly LineRange[];
  /** For a `start`, its `end`. */
  readonly end: Range | null;
  /** Why it cannot work. */
  readonly fault: string | null;
}

export const mention = 'no mutate';

/** The dash keeps a reason that starts with `block`, `start` or `end` from changing what the pragma covers. */
export function writeReason(reason: string): string {
  return ` - ${reason.replace(new RegExp(`#(?=\\\\*${otherTools})`, 'gi'), '#\\')}`;
}

/** Comments that coverage.py, linters and type checkers obey anywhere on a line, so a reason must not spell one. */
const otherTools = ' ?(?:pragma|noqa|nosec|(?:type|ty|fmt|isort|mypy|pylint|pyright|ruff):)';

/** In source order. An `end` belongs to its `start`. */
export function readPragmas(root: Node, text: SourceText): Pragma[] {
  const pragmas: Pragma[] = [];
  let open: Pragma | null = null;
  for (const comment of descendants(root, ['comment'])) {
    const words = readWords(comment);
    if (words === null) continue;
    const { scope, ...base } = { ...words, off: [], end: null, fault: null };
    const line = text.lineAt(comment.startIndex);
    if (!comment.text.includes('# pragma:')) {
      pragmas.push({ ...base, fault: 'mutmut cannot read this comment. Write exactly "# pragma: no mutate".' });
    } else if (!startsLine(text, comment.startIndex)) {
      const code = text.text.slice(text.lineStart(line), comment.startIndex).replace(/[\s;]{1,200}$/, '');
      pragmas.push({
        ...base,
        off: linesAfterToken(root, text, text.lineStart(line) + code.length, scope === 'block'),
      });
    } else if (scope === 'block') {
      pragmas.push({ ...base, off: restOfBlock(root, text, comment) });
    } else if (scope === 'start' && open === null) {
      open = base;
    } else if (scope === 'end' && open !== null) {
      pragmas.push({ ...open, end: base.range, off: [{ first: text.lineAt(open.range.start), last: line }] });
      open = null;
    } else {
      pragmas.push({ ...base, fault: strays[scope] });
    }
  }
  if (open !== null)
    pragmas.push({
      ...open,
      fault: 'This range never ends, so mutmut will not run. End it with "# pragma: no mutate end".',
    });
  return pragmas.sort((a, b) => a.range.start - b.range.start);
}

const strays = {
  start: 'A range is already open here, so mutmut will not run. End that one first.',
  end: 'No range is open here, so mutmut will not run.',
  line: 'On a line of its own this pragma covers nothing. Put it at the end of the statement.',
};

function readWords(comment: Node): { range: Range; reason: string; scope: 'block' | 'start' | 'end' | 'line' } | null {
  const whole = comment.text.trimEnd();
  const at = whole.indexOf(mention);
  const head = whole.slice(0, Math.max(at, 0));
  if (at < 0 || !(whole.includes('# pragma:') || /# ?pragma:? ?$/.test(head))) return null;
  const after = whole.slice(at + mention.length);
  const tail = after.slice(0, new RegExp(`#${otherTools}`, 'i').exec(after)?.index).trimEnd();
  const [opening = '', scope] = /^[:\s]*(block|start|end)(?![^\s,])/.exec(tail) ?? [];
  const words = tail.slice(opening.length).replace(/^(?:, ?no (?:cover|branch))*\s*(?:[-–—]+|[:,#])?/, '');
  const from = Math.max(head.lastIndexOf('#'), 0);
  const remark = head.slice(0, Math.min(from, new RegExp(`#${otherTools}|$`, 'i').exec(head)?.index ?? 0));
  const reason = oneLine(tail === '' ? remark.replace(/^#+/, '') : words);
  // In `# pragma: no cover, no mutate` only the second half is mutmut's.
  const shares = /no (?:cover|branch), ?$/.test(head);
  const start = shares ? head.lastIndexOf(',') : from;
  return {
    range: { start: comment.startIndex + start, end: comment.startIndex + at + mention.length + tail.length },
    reason: reason.replace(new RegExp(`#\\\\(?=\\\\*${otherTools})`, 'gi'), '#'),
    scope: scope === 'block' || scope === 'start' || scope === 'end' ? scope : 'line',
  };
}

/** The lines from the statement after the comment to the end of that statement's block. */
function restOfBlock(root: Node, text: SourceText, comment: Node): LineRange[] {
  let line = text.lineAt(comment.startIndex);
  while (line <= text.lineCount && /^\s*(?:#|$)/.test(text.lineText(line))) line++;
  const { start } = text.trimmedLine(line);
  const decorated = text.text[start] === '@' ? root.descendantForIndex(start, start + 1)?.parent?.parent : null;
  const body = (decorated ?? statementAt(root, start))?.parent;
  return line > text.lineCount || !body ? [] : [{ first: line, last: text.lineAt(body.endIndex - 1) }];
}
