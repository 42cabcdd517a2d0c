import type { TextEdit } from '../../base/edit';
import type { Basis, FileVersion, TestName } from '../../model/results';
import type { TestRun } from '../../model/trial';
import type { NoVerdict } from './no-verdict';

/** A change to the text of one file. */
export interface Alteration {
  readonly version: FileVersion;
  readonly edit: TextEdit;
  /** A hand-written change is type-checked. A mutant is not, since a type error says nothing about the tests. */
  readonly isByHand?: boolean;
}

/** A mutant to test, whoever made it. */
export interface Subject extends Alteration {
  /** The tests to try first: its last killer, and those that are new since it last survived. */
  readonly likely: readonly TestName[];
  /** What a tool, or the coverage, says of it. Such a mutant goes straight to the project's whole command. */
  readonly expected?: 'survived' | 'uncovered';
  /** Whether the coverage says that its line did not run. Left out where nothing is measured. */
  readonly seemsUnreached?: boolean;
}

export interface Outcome {
  /**
   * `unloadable`: it fails the tests before any of them runs. `unloaded`: they pass even when its file is unusable.
   * `invalid` does not compile, and `unbuilt` lies in code that the build leaves out.
   */
  readonly status:
    | 'killed'
    | 'timeout'
    | 'unloadable'
    | 'survived'
    | 'uncovered'
    | 'unloaded'
    | 'invalid'
    | 'unbuilt'
    | 'unknown';
  readonly killer?: Basis['killer'];
  /** When the killer is unknown, the tests that it must be among. */
  readonly suspects?: readonly TestName[];
  /** The run that decided. */
  readonly run?: TestRun;
  /** For a timeout, the time limit in milliseconds. */
  readonly limit?: number;
  /** A survivor that failed a test once, and not a second time. */
  readonly isFlaky?: boolean;
  /** A survivor that was run only against the tests known to reach it. */
  readonly isUnconfirmed?: boolean;
  /** For `unknown`, and for `unloaded` when there is reason to think that the tests do run some version of the file. */
  readonly why?: NoVerdict;
}
