// The messages that start the project's tools: re-tests, runs and trials.
import { type Location, NotificationType, RequestType } from 'vscode-languageserver-protocol';
import type { RetestOutcome } from '../model/retest';
import type { RunResult } from '../model/run';
import type { RevertedOutcome, TrialVerdict } from '../model/trial';
import type { EditPlan } from './reviewing';
import { type FindingRef, RefusableRequest } from './showing';

export interface RetestAnswer {
  readonly outcome: RetestOutcome;
  /** A few sentences, with no output of the tool. */
  readonly message: string;
  /** The command for the user to run if the re-test could not. */
  readonly command: string | null;
  /** For the log: each mutant's verdict, and the end of a failed tool's output. */
  readonly details: readonly string[];
}

/**
 * Client → server. `rows` are keys of the view, and stand for every open mutant under them. Requests take turns, and
 * cancelling one stops its tests.
 */
export const retest = new RequestType<
  FindingRef | { readonly findings: readonly FindingRef[]; readonly rows: readonly string[] },
  RetestAnswer,
  void
>('unproven/retest');

/** While a tool runs: how far it has got, in our words, or else a line of its output for the log. */
export interface Progress {
  readonly message?: string;
  readonly line?: string;
}

/** Server → client, while a re-test runs. */
export const retestProgress = new NotificationType<Progress>('unproven/retestProgress');

export interface RunParams {
  /** `tests` is with coverage, and `mutation` a whole run. `prove` ends in a verdict. The others mutate a part. */
  readonly what: 'prove' | 'tests' | 'mutation' | 'function' | 'file' | 'changed';
  /** The key of a row of the view, whose workspace folder alone then runs. */
  readonly row?: string;
  /** For `function` and `file`. */
  readonly location?: Location;
  /** For `prove` and `changed`: the ref to compare with. Empty for the default branch. */
  readonly base?: string;
}

export interface RunAnswer {
  readonly outcome: RunResult['outcome'];
  readonly message: string;
  /** After `prove`: the gate does not hold. */
  readonly fails: boolean;
  /** The command that installs what is missing. */
  readonly install: string | null;
  /** Lines for the log. */
  readonly details: readonly string[];
}

/** Client → server: runs the project's own tools. Cancelling the request stops them. */
export const run = new RefusableRequest<RunParams, RunAnswer>('unproven/run');

/** Client → server: `unproven pull` in each workspace folder. */
export const pull = new RefusableRequest<null, { readonly message: string }>('unproven/pull');

/** Server → client, while the tools run. */
export const runProgress = new NotificationType<Progress>('unproven/runProgress');

/** The result of running the tests in a copy of the project, in plain text. `details` are lines for the log. */
export interface TrialAnswer {
  readonly verdict: TrialVerdict;
  readonly message: string;
  readonly details: readonly string[];
}

/** Client → server: run the tests with this range replaced. Cancelling the request stops them, as for the next two. */
export const tryFault = new RefusableRequest<
  Location & { readonly replacement: string },
  TrialAnswer & { readonly trial: number }
>('unproven/tryFault');

/** Client → server, with the id of a saved fault. */
export const replayFault = new RefusableRequest<FindingRef, TrialAnswer>('unproven/replayFault');

export interface TestAnswer {
  readonly location: Location;
  readonly outcome: RevertedOutcome;
  readonly note: string;
}

/** Client → server: run a workspace folder's new tests on the old code. An empty `ref` picks the default branch. */
export const tryRevert = new RefusableRequest<
  { readonly folder: string; readonly ref: string },
  TrialAnswer & { readonly tests: readonly TestAnswer[] }
>('unproven/tryRevert');

/** Server → client, during any of those three: what is being done. */
export const trialProgress = new NotificationType<{ readonly message: string }>('unproven/trialProgress');

/** Client → server: keep the fault of an answer to `tryFault`. */
export const planSaveFault = new RefusableRequest<{ readonly trial: number; readonly reason: string }, EditPlan>(
  'unproven/planSaveFault',
);
