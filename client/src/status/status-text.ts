import type { Status } from '../../../server/src/protocol';
import { count, plainText } from '../plain-text';

export interface StatusText {
  /** With the editor's `$(icon)` syntax. */
  readonly text: string;
  /** For a screen reader. */
  readonly label: string;
}

const verdicts: Readonly<Record<Status['verdict'], { readonly icon: string; readonly words: string }>> = {
  holds: { icon: 'pass', words: 'holds' },
  unproved: { icon: 'circle-large-outline', words: 'not proved yet' },
  fails: { icon: 'error', words: 'fails' },
  'cannot-judge': { icon: 'warning', words: 'cannot judge' },
  'no-reports': { icon: 'circle-large-outline', words: 'no reports' },
};

export function statusText(status: Status, { loading, marks }: { loading: boolean; marks: boolean }): StatusText {
  const { survivors, unreached, uncovered, skips } = status.counts;
  const counts = [
    ...(survivors > 0 ? [count(survivors, 'survivor')] : []),
    ...(uncovered > 0 ? [count(uncovered, 'uncovered line')] : []),
    ...(skips > 0 ? [count(skips, 'skip')] : []),
    ...(unreached > 0 ? [count(unreached, 'unreached mutant')] : []),
  ];
  const details = [
    ...(counts.length > 0 ? [counts.join(', ')] : []),
    ...(status.changedSince === null ? [] : [`changed since ${status.changedSince || 'the default branch'}`]),
    ...status.notes,
    ...(marks ? [] : ['marks off']),
  ];
  // A verdict from before the reports are read would be a guess.
  const { icon, words } = loading ? { icon: 'loading~spin', words: 'reading reports' } : verdicts[status.verdict];
  const subject = loading || ['no-reports', 'unproved'].includes(status.verdict) ? '' : 'the gate ';
  return {
    text: `$(${icon}) ${plainText([`Unproven: ${words}`, ...details].join(' · '))}`,
    label: [`Unproven: ${subject}${words}`, ...details].join('; '),
  };
}
