import type { SourceText } from '../base/source-text';
import type { DescribedText, Sighting, TextClues } from '../model/report';

/** Milliseconds. Files written this close together may have been written in any order. */
export const sameMoment = 2000;

/** Which text of a file a report saw. It depends on the clues alone, so the editor and the command always agree. */
export function textSeen(clues: TextClues): DescribedText | null {
  return stampedText(clues) ?? datedText(clues);
}

/** The stamp's digest picks the text among all that are known. Undefined where it has none for the file. */
function stampedText(clues: TextClues): DescribedText | undefined {
  const { stamp, reportedAs, onDisk, snapshot, embedded } = clues;
  if (stamp === undefined || onDisk === null || stamp.saw(reportedAs, onDisk.text) === null) return undefined;
  const known = [onDisk.text, snapshot?.text, committedText(clues), ...embedded.map(({ text }) => text)];
  const text = known.find((one) => one && stamp.saw(reportedAs, one));
  return text ? { text, certain: true } : { text: onDisk.text, certain: false };
}

function datedText(clues: TextClues): DescribedText | null {
  const { writtenAt, snapshot, onDisk, embedded } = clues;
  const sightings = [snapshot, onDisk].filter((sighting) => sighting !== null);
  // Reports that arrive together, as a download from CI does, were made from one source, which one of them may hold.
  const together = embedded.find(
    (other) =>
      Math.abs(other.writtenAt - writtenAt) <= sameMoment &&
      !sightings.some(({ modifiedAt }) => isBetween(modifiedAt, other.writtenAt, writtenAt)),
  );
  const seen = together ?? sightings.find((sighting) => wasSeen(sighting, clues));
  if (seen !== undefined) return { text: seen.text, certain: true };
  if (onDisk === null) return null;

  const committed = committedText(clues);
  const text = embedded[0]?.text ?? committed ?? onDisk.text;
  return committed !== null && sameLines(text, committed)
    ? { text, certain: false, committed: true }
    : { text, certain: false };
}

/**
 * A file that was only touched between two reports of a run makes the earlier one a guess. Where git's version of that
 * time is the very text that the later one saw, both saw it.
 */
export function corroborated(text: DescribedText, others: readonly (DescribedText | null)[]): DescribedText {
  const witness =
    text.committed === true
      ? others.find((other) => other?.certain === true && sameLines(other.text, text.text))
      : null;
  return witness ?? text;
}

export function sameLines(a: SourceText, b: SourceText): boolean {
  if (a.text === b.text) return true;
  return a.lineCount === b.lineCount && a.text.replaceAll('\r\n', '\n') === b.text.replaceAll('\r\n', '\n');
}

function wasSeen({ text, modifiedAt, arrived }: Sighting, clues: TextClues): boolean {
  const { writtenAt, embedded, revision } = clues;
  if (modifiedAt < writtenAt - sameMoment) return true;
  if (embedded.some((other) => other.writtenAt <= writtenAt + sameMoment && sameLines(other.text, text))) return true;
  const isOlder = modifiedAt <= writtenAt;
  if (isOlder && !arrived) return true;
  const isAsCommitted = (): boolean => {
    const committed = committedText(clues);
    return committed !== null && sameLines(committed, text);
  };
  if (revision?.holdsReport === true) return isAsCommitted();
  if (isOlder || !arrived) return isOlder;
  return revision === null ? embedded.every((other) => sameLines(other.text, text)) : isAsCommitted();
}

function committedText({ reportedAs, revision, onDisk }: TextClues): SourceText | null {
  const texts = revision?.changes?.texts;
  if (texts === undefined) return null;
  return (texts.has(reportedAs) ? texts.get(reportedAs) : onDisk?.text) ?? null;
}

function isBetween(time: number, one: number, other: number): boolean {
  return Math.min(one, other) < time && time <= Math.max(one, other);
}
