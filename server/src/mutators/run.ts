import { joinPath } from '../base/paths';
import type { Outline } from '../model/outline';
import type { FilePart, LineRange, NarrowRun, Step } from '../model/run';
import type { Package } from '../toolchains/package';

/** A file to mutate, named from its package's folder. */
export interface Target extends FilePart {
  /** The user has named this very file. */
  readonly isNamed?: boolean;
  /** The functions of the file, for a tool that takes them, each with whether it holds some of `lines`. */
  readonly functions: readonly (Pick<Outline['functions'][number], 'name'> &
    LineRange & { readonly isWanted: boolean })[];
}

/** The part of a package that a narrow run mutates. */
export interface Narrowing {
  readonly targets: readonly Target[];
  /** The merge base, when the targets are the lines that have changed since it. */
  readonly changedSince: string | null;
  /** The targets are one shard's part of a whole run, so a file that the tool would pass over there is not wanted. */
  readonly isOfWhole?: boolean;
}

export interface StepPlace {
  readonly toolchain: string;
  /** Gives the absolute folder for the reports of one more step. */
  nextFolder(): string;
}

/** How a mutation tool is run on a package. */
export interface MutationRunner {
  /** The names of the toolchains whose packages it mutates. */
  readonly toolchains: readonly string[];
  readonly mutates: RegExp;
  /** The tool selects by function and not by line, so its targets must be parsed. */
  readonly takesFunctions?: true;
  /** `used`: the package configures it or depends on it. */
  standingIn(home: Package): 'used' | 'installed' | null;
  /** None when it would find nothing to mutate. Without `narrowing` it mutates the whole package. */
  steps(home: Package, narrowing: Narrowing | null, place: StepPlace): Step[];
}

/** Describes a run on these targets, with paths from the root. */
export function narrowRun(home: Package, { targets, changedSince }: Narrowing, nothingToMutate?: RegExp): NarrowRun {
  const parts = targets.map(({ file, lines }) => ({ file: joinPath(home.folder, file), lines }));
  return { parts, changedSince, nothingToMutate };
}

export const mutationKinds = ['mutation'] as const;
