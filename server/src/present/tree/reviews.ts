import { baseName } from '../../base/paths';
import { excerpt } from '../../base/words';
import type { Exception } from '../../model/evidence';
import { changeLabel, labelRoom, lastTitle } from './labels';
import { type Key, keyOf, page, type Row } from './rows';

/** The Reviews view: what each review excuses, in which file, and why. */
export function reviewRows(key: Key, exceptions: readonly Exception[]): Row[] {
  return page(key, exceptions, (exception, index) => {
    const { subject, review, about } = exception;
    const { file, what } = about ?? { file: review.file, what: `Line ${review.line}: ${subject}` };
    return {
      key: keyOf('leaf', nameOf(exception), index),
      type: 'exception',
      label: excerpt(typeof what === 'string' ? lastTitle(what) : changeLabel(what), labelRoom - 4),
      description: excerpt(`${baseName(file)} · ${review.reason}`, 160),
      tooltip: [
        subject,
        `Reason: ${review.reason}`,
        ...(review.owner === null ? [] : [`Owner: ${review.owner}`]),
        ...(review.runsForReal === null ? [] : [`Runs for real: ${review.runsForReal}`]),
        `In ${review.file}:${review.line}`,
      ].join('\n'),
      health: 'good',
      hasChildren: false,
      opens: { file: review.file, at: review.line },
    };
  });
}

/**
 * The exception that a row stands for, or undefined if it has moved. The line is in the key, since two comments may
 * differ only in that.
 */
export function exceptionOfKey({ name, from }: Key, exceptions: readonly Exception[]): Exception | undefined {
  const namesakes = exceptions.filter((exception) => nameOf(exception) === name);
  return namesakes.find((candidate) => candidate === exceptions[from]) ?? namesakes[0];
}

function nameOf({ subject, review }: Exception): string {
  return `${review.file}:${review.line} ${subject} ${review.reason}`;
}
