import type { FileEdit } from '../base/edit';

/** Edits that nobody has applied yet. The editor applies them so that they can be undone, and the command writes them. */
export interface Plan {
  readonly edits: readonly FileEdit[];
  /** What applying the edits does, in the past tense. */
  readonly summary: string;
}

/**
 * Why a use case did nothing. `no-such-finding`: the id names none, or several. `broken-file`: a list or the settings
 * cannot be used. `cannot-judge`: the reports give no verdict to act on. `not-applicable`: the request does not fit.
 */
export interface Refusal {
  readonly code: 'no-such-finding' | 'broken-file' | 'cannot-judge' | 'not-applicable';
  /** A sentence for the user, in plain text. */
  readonly refused: string;
}

export function refusal(refused: string, code: Refusal['code'] = 'not-applicable'): Refusal {
  return { code, refused };
}

export function filesOf(edits: readonly FileEdit[]): string {
  return [...new Set(edits.map(({ file }) => file))].join(', ');
}
