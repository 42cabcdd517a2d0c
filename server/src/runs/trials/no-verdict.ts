import { count, messageOf, sentence } from '../../base/words';
import { NotRun } from '../../model/run';
import type { Answer, TestRun } from '../../model/trial';

/** Ends a trial, or one mutant's part of it, without a verdict. */
export class NoVerdict extends Error {
  constructor(
    message: string,
    readonly run?: TestRun,
  ) {
    super(message);
  }
}

export const onlyStatusKnown = "Only the command's exit status is known, not which tests ran or failed.";

export function seconds(milliseconds: number): string {
  return count(Math.round(milliseconds / 100) / 10, 'second');
}

export function hangsAnyway(limit: number): string {
  return `The tests hang on the code as it is: they were ended at the time limit of ${seconds(limit)}. If they only need longer, raise it with --timeout.`;
}

export function howItEnded({ failures, exitStatus }: TestRun): string {
  if (failures[0] !== undefined) return sentence(failures[0]);
  return exitStatus === null ? 'A signal ended the command.' : `The command ended with status ${exitStatus}.`;
}

export function asNoVerdict(error: unknown): NoVerdict {
  if (error instanceof NoVerdict) return error;
  return new NoVerdict(
    error instanceof NotRun ? error.message : `The tests could not be run in a copy: ${sentence(messageOf(error))}`,
  );
}

/** Turns any error into an answer without a verdict. */
export function withoutVerdict(error: unknown, signal: AbortSignal): Answer {
  const { message, run } = asNoVerdict(error);
  const output = run?.lines.slice(-15) ?? [];
  return { verdict: 'no-verdict', message: signal.aborted ? 'The trial was cancelled.' : message, notes: [], output };
}
