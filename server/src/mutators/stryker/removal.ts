import type { TextEdit } from '../../base/edit';
import type { Range, SourceText } from '../../base/source-text';
import { endsLine, removal, startsLine } from '../comment-text';
import { decidingDirective, type StrykerComment, names, silences } from './directives';
import { mutatorNames } from './mutators';
import { wouldFuse } from './placement';

/** Removes a directive, and the restore that only it needed. */
export function removeDirective(
  text: SourceText,
  directives: readonly StrykerComment[],
  directive: StrykerComment,
): TextEdit[] {
  const restore = directive.action === 'disable' ? restoreOf(directives, directive) : undefined;
  return [directive, ...(restore === undefined ? [] : [restore])].map(({ comment }) => removeComment(text, comment));
}

/** Leaves the tokens on both sides as they were: apart, and on their own lines. */
export function removeComment(text: SourceText, comment: Range): TextEdit {
  const { start, end } = comment;
  if (startsLine(text, start) || endsLine(text, end)) return removal(text, comment);
  if (text.lineAt(start) !== text.lineAt(end)) return { start, end, text: text.eol };
  const [before = '', after = ''] = [text.text[start - 1], text.text[end]];
  if (before === ' ' && wouldFuse(text.text[start - 2]) && !/[\s/*]/.test(after))
    return { start: start - 1, end, text: '' };
  const next = after === ' ' ? (text.text[end + 1] ?? '') : after;
  return wouldJoin(before, next) ? { start, end, text: after === ' ' ? '' : ' ' } : removal(text, comment);
}

function wouldJoin(before: string, after: string): boolean {
  return /^(?:[\p{ID_Continue}$]{2}|\+\+|--|\/[/*])$/u.test(before + after);
}

function restoreOf(directives: readonly StrykerComment[], disable: StrykerComment): StrykerComment | undefined {
  const next = directives
    .slice(directives.indexOf(disable) + 1)
    .find((later) => later.nextLine === disable.nextLine && later.mutators.some((name) => names(disable, name)));
  if (next?.action !== 'restore') return undefined;
  if (disable.nextLine && next.reach?.end !== disable.reach?.end) return undefined;
  const others = directives.filter(
    (other) => other !== disable && other !== next && other.comment.start < next.comment.start,
  );
  const offset = next.reach?.start ?? next.comment.start;
  const stillNeeded = mutatorNames.some(
    (name) => names(next, name) && silences(decidingDirective(others, name, offset)),
  );
  return stillNeeded ? undefined : next;
}
