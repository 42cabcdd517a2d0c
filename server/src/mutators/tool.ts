import type { FileEdit } from '../base/edit';
import type { Renames } from '../base/renames';
import type { Range, SourceText } from '../base/source-text';
import type { Syntax } from '../languages/syntax';
import type { PlainNode } from '../languages/plain-tree';
import type { MutantSite } from '../model/facts';
import type { FileVersion } from '../model/results';
import type { Judgement } from '../model/evidence';
import type { Mutant, Review } from '../model/finding';
import type { ProgressSigns } from '../model/progress';
import type { ProjectFiles } from '../model/project-files';
import type { MutationRunner } from './run';

/** One mutation tool. Add it to `registry.ts`, and nothing else needs to know its name. */
export interface MutationTool {
  /** As in `Mutant.tool`. */
  readonly id: string;
  readonly name: string;
  /** What a CI workflow installs for it, as its toolchain's package manager names it. */
  readonly packages?: readonly string[];
  /** Its kind of mutant that replaces a whole block, whatever the block holds. */
  readonly blockMutator?: string;
  /** The setting that gives each mutant more time. Messages put it after the word "with". */
  readonly timeoutSetting: string;
  /** Left out for a tool that prints nothing until it ends. */
  readonly progress?: ProgressSigns;
  /** Its temporary folders and old results, which discovery never enters. */
  readonly scratchFolders?: RegExp;
  /** Where the score that its reports call `break` is set: a part of the file's name, and the text of the setting. */
  readonly breakSetting?: { readonly fileName: string; readonly text: RegExp };
  /** Null for a tool that cannot exclude less than a function or a file. */
  readonly mechanism: Mechanism | null;
  readonly runner: MutationRunner;
  /** For our own mutants, which need no program to be started. `set` says which kinds. */
  readonly list?: (version: FileVersion, root: PlainNode, set: number) => (MutantSite & Pick<Mutant, 'mutator'>)[];
  /** The text to put in a mutant's range, where its replacement alone would mean something else there. */
  codeOf?(mutant: Mutant, text: SourceText): string;
  /** What a removal takes away, for people, where the removed range reads oddly. */
  readonly removedCode?: (removed: string) => string | null;
  /**
   * For a run that fails although the tests pass by themselves: patterns for the tool's output, each with the likely
   * cause. The last one matches any output.
   */
  readonly causes: readonly (readonly [sign: RegExp, cause: string])[];
}

/** A tool's own way to exclude mutants. It is only ever given mutants of that tool. */
export interface Mechanism {
  /** As it reads in a sentence, such as `a Stryker comment`. */
  readonly name: string;
  /** A cheap search with no false negatives. */
  mayHold(file: string, text: string): boolean;
  judge(project: Codebase, source: Source): Promise<Judgement>;
  /** Edits for each file's targets, which are among its mutants. The reason is on one line, and may be empty. */
  plan(project: Codebase, requests: readonly PlanRequest[], reason: string): Promise<SuppressionPlan>;
  /** Null when the review is not one of this mechanism's, or is no longer there. */
  planRemoval(project: Codebase, source: Source, review: Review): Promise<FileEdit | null>;
  /** For a tool that also keeps exclusions outside the source. */
  readonly config?: {
    files(files: ProjectFiles): readonly string[];
    judge(project: Codebase, file: string, mutantsOf: (file: string) => Promise<SitedMutant[]>): Promise<Judgement>;
    planRenames(files: ProjectFiles, file: string, renames: Renames): FileEdit[];
  };
}

export interface Codebase {
  readonly files: ProjectFiles;
  readonly syntax: Syntax;
}

export interface SitedMutant extends Mutant {
  readonly file: string;
  readonly range: Range;
}

export interface Source {
  readonly file: string;
  readonly text: SourceText;
  /** The file's mutants, whatever their status. */
  readonly mutants: readonly SitedMutant[];
}

export interface PlanRequest extends Source {
  readonly targets: readonly SitedMutant[];
}

/** `silenced` holds the targets too. */
export type SuppressionPlan =
  { readonly edits: FileEdit[]; readonly silenced: Mutant[] } | { readonly unavailable: string };

export function isSited(mutant: Mutant): mutant is SitedMutant {
  return mutant.file !== null && mutant.range !== null;
}
