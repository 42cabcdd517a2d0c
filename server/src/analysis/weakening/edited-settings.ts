import { groupBy, remembered } from '../../base/collections';
import { SourceText } from '../../base/source-text';
import { configFile } from '../../config/keys';
import { reasonIn } from '../../languages/ignores/reason';
import { TextMap } from '../../locate/text-map';
import { isRealReason } from '../../model/reason';
import type { Change, Place } from './change';

const known = new WeakMap<Change, Map<string, EditedSettings>>();

/** A file of settings by today's name, or by its last if it is gone. */
export function editedSettings(file: string, change: Change): EditedSettings {
  const all = remembered(known, change, () => new Map<string, EditedSettings>());
  return remembered(all, file, () => new EditedSettings(file, change));
}

/** Finds the line of a file of settings at which a change does something, and the reason that a new comment gives there. */
export class EditedSettings {
  private readonly today: SourceText | null;
  private readonly oldLines: readonly CommentedLine[];
  private readonly lines: readonly CommentedLine[];
  private readonly newCode: ReadonlySet<string>;
  /** A comment that was there before explains something else. */
  private readonly newComments: ReadonlySet<string>;
  private keptLines: Uint32Array | undefined;

  constructor(
    readonly file: string,
    private readonly change: Change,
  ) {
    const changed = change.byName.get(file);
    this.today = change.files.text(file);
    this.oldLines = linesOf(changed === undefined ? change.textBefore(file) : changed.before);
    this.lines = linesOf(this.today);
    this.newCode = this.gained('code');
    this.newComments = this.gained('comment');
  }

  isNew(line: number): boolean {
    const code = this.lines[line]?.code;
    return !!code && this.newCode.has(code);
  }

  /** The first new line from `first` on. With `within`, only in the table that starts there. */
  firstNewLine(first = 1, within?: 'table'): number | null {
    const isHeading = (line: number): boolean => this.lines[line]?.code.startsWith('[') === true;
    for (let line = first; line < this.lines.length; line++) {
      if (within && line > first && (!isHeading(first) || isHeading(line))) break;
      if (this.isNew(line)) return line;
    }
    return null;
  }

  /** Whether the code of an old line is still there. */
  keeps(oldLine: number): boolean {
    return Boolean(this.kept()[oldLine]);
  }

  /**
   * The place of `line`. Its reason is a new comment on one of the given lines, or above the block of new lines that
   * holds it.
   */
  at(line: number, ...alsoAt: readonly number[]): Place {
    const reasons = [line, ...alsoAt].flatMap((own) => {
      let last = own - 1;
      while (this.isNew(last)) last--;
      let first = last + 1;
      while (this.isOnlyComment(first - 1)) first--;
      return [this.reasonOn(own, own), this.reasonOn(first, last)];
    });
    return this.place(line, reasons);
  }

  /** Where an old line was: between the nearest settings that are still there. */
  whereWas(oldLine: number): Place {
    const kept = this.kept();
    const first = (kept.subarray(0, oldLine).findLast(Boolean) ?? 0) + 1;
    // A setting that has moved further up is no longer below it.
    const below = kept.subarray(oldLine + 1).find((line) => line >= first) ?? this.lines.length;
    const filled = this.lines.slice(first, below).findIndex(({ code, comment }) => code + comment !== '');
    return this.place(filled < 0 ? Math.max(first - 1, 1) : first + filled, [this.reasonOn(first, below - 1)]);
  }

  /** For a file that is gone or takes no comments: a new comment in the root's settings that names it. */
  reasonNaming(file: string): string | null {
    const wholePath = new RegExp(String.raw`(?<![\w-]/?)${file.replace(/\W/g, '\\$&')}(?!\w)`);
    const line = this.lines.findIndex(({ comment }) => wholePath.test(comment) && this.newComments.has(comment));
    if (line === -1) return null;
    let last = line;
    while (this.isOnlyComment(last + 1)) last++;
    const reason = this.reasonOn(line, last);
    return isRealReason(reason.replace(file, '')) ? reason : null;
  }

  /** The texts that occur on more lines than before. They are counted, since two tables may each have `src = 80`. */
  private gained(part: keyof CommentedLine): Set<string> {
    const old = groupBy(this.oldLines, (line) => line[part]);
    const now = [...groupBy(this.lines, (line) => line[part])];
    return new Set(now.filter(([text, all]) => all.length > (old.get(text)?.length ?? 0)).map(([text]) => text));
  }

  private place(line: number, reasons: readonly string[]): Place {
    const { file, today, change } = this;
    const takesComments = today !== null && !file.endsWith('.json');
    const reason =
      reasons.find(isRealReason) ?? (takesComments ? null : editedSettings(configFile, change).reasonNaming(file));
    return { file, span: today?.spanOf(today.trimmedLine(line)) ?? null, reason };
  }

  private reasonOn(first: number, last: number): string {
    const comments = this.lines.slice(first, last + 1).map(({ comment }) => comment);
    return reasonIn(comments.flatMap((text) => (this.newComments.has(text) ? withoutSetting(text) : [])).join(' '));
  }

  private isOnlyComment(line: number): boolean {
    const own = this.lines[line];
    return own?.code === '' && own.comment !== '';
  }

  /** For each old line, its number today, or 0. */
  private kept(): Uint32Array {
    const codeOf = (lines: readonly CommentedLine[]): SourceText =>
      new SourceText(
        lines
          .slice(1)
          .map(({ code }) => code)
          .join('\n'),
      );
    this.keptLines ??= new TextMap('', codeOf(this.oldLines), codeOf(this.lines)).keptLines();
    return this.keptLines;
  }
}

interface CommentedLine {
  /** Without space, and with one kind of quote. */
  readonly code: string;
  readonly comment: string;
}

const codeAndComment = /^((?:"(?:[^"\\]|\\.)*"|'[^']*'|[^"'#/]|\/(?!\/))*)(?:#|\/\/)(.*)/s;

/** By line number, so the first is empty. */
function linesOf(text: SourceText | null): CommentedLine[] {
  if (text === null) return [];
  return Array.from({ length: text.lineCount + 1 }, (_, line) => {
    const whole = text.lineText(line);
    const [, code = whole, comment = ''] = (/#|\/\//.test(whole) && codeAndComment.exec(whole)) || [];
    return { code: code.replace(/\s/g, '').replaceAll("'", '"'), comment: comment.trim() };
  });
}

const quoted = String.raw`"[^"]*"|'[^']*'`;
const value = String.raw`${quoted}|[\d.]+|true|false|\[[^\]]*\]?|\{[^}]*\}?`;
const setting = new RegExp(
  String.raw`^[#\s-]*(?:(?:${quoted}|[\w.-]+)\s*[=:]\s*(?:${value})|(?:${quoted})(?=\s*(?:,|#|$))|\[[^\]]*\](?=\s*(?:#|$))|(?:path:)?\s*\S+$)`,
);

/** A setting that is commented out is no reason for its own removal. */
function withoutSetting(comment: string): string {
  return comment.replace(setting, '');
}
