import { groupBy, sum } from '../../base/collections';
import { baseName } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import { excerpt } from '../../base/words';
import type { AddedReview } from '../../model/evidence';
import { isRealReason, minimumReasonLength } from '../../model/reason';
import { allowListFormat, ledgerFormat, type ListFormat } from '../../reviews/keys';
import { type Entry, entriesIn, lineOf, stringIn } from '../../reviews/list-file';
import { listFiles } from '../../reviews/reviewed-lists';
import type { Change, Effects } from './change';

export function addedReviews(change: Change): AddedReview[] {
  return [
    ...[allowListFormat, ledgerFormat].flatMap((format) => addedEntries(format, change)),
    ...addedSuppressions(change),
  ];
}

/** New suppressions without a real reason. Our lists reject such a reason themselves, but a tool accepts any. */
export function unexplainedSuppressions(change: Change): Effects {
  const weakenings = addedSuppressions(change)
    .filter(({ reason }) => !isRealReason(reason))
    .map(({ file, line, subject }) => {
      const text = change.files.text(file);
      return {
        file,
        span: text?.spanOf(text.trimmedLine(line)) ?? null,
        reason: null,
        what: `suppresses mutants with no real reason: ${excerpt(subject, 120)}`,
        remedy: `Test the code, or give a reason of ${minimumReasonLength} characters or more in the suppression.`,
      };
    });
  return { weakenings };
}

/** Entries are compared by their values, so one that is only moved or reformatted is not new. */
function addedEntries(format: ListFormat, change: Change): AddedReview[] {
  const { policy, basePolicy, evidence } = change;
  const lists = listFiles([...new Set([...policy.configuredFolders, ...basePolicy.configuredFolders])]).filter(
    (file) => baseName(file) === format.fileName,
  );
  const edited = lists.filter((file) => change.textBefore(file) !== change.files.text(file));
  const valuesOf = ({ table, fields }: Entry): string =>
    table +
    [...fields]
      .map(([key, { value }]) => JSON.stringify([key, value]))
      .sort()
      .join();
  const old = new Set(edited.flatMap((file) => entriesIn(format, file, change.textBefore(file))).map(valuesOf));
  const subjects = new Map(
    evidence.exceptions.map(({ review, subject }) => [`${review.file} ${review.line}`, subject]),
  );
  return edited
    .flatMap((file) => entriesIn(format, file, change.files.text(file)))
    .filter((entry) => !old.has(valuesOf(entry)))
    .map((entry) => {
      const [file, line] = [entry.file, lineOf(entry)];
      const subject = subjects.get(`${file} ${line}`) ?? entry.text.slice(entry.header);
      return { file, line, subject, reason: String(stringIn(entry, 'reason') ?? '') };
    });
}

/** A suppression is new when the changed files have its line more often than they had. */
function addedSuppressions({ evidence, changed, byName }: Change): AddedReview[] {
  const inChanged = evidence.exceptions.flatMap(({ subject, review }) => {
    const today = byName.get(review.file)?.today;
    return today && review.source === 'tool' ? { subject, review, line: today.lineText(review.line).trim() } : [];
  });
  return [...groupBy(inChanged, ({ line }) => line)].flatMap(([line, alike]) => {
    const gained = changed.map(({ file, before, today }) => ({
      file,
      by: occurrences(line, today) - occurrences(line, before),
    }));
    const gaining = new Set(gained.filter(({ by }) => by > 0).map(({ file }) => file));
    const amount = sum(gained, ({ by }) => by);
    const added = amount <= 0 ? [] : alike.filter(({ review }) => gaining.has(review.file)).slice(-amount);
    return added.map(({ subject, review: { file, line: at, reason } }) => ({ file, line: at, subject, reason }));
  });
}

function occurrences(part: string, text: SourceText | null): number {
  return text === null ? 0 : text.text.split(part).length - 1;
}
