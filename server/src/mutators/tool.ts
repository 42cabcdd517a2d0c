import { append } from '../base/collections';
import type { FileEdit } from '../base/edit';
import type { Renames } from '../base/renames';
import type { Range, SourceText } from '../base/source-text';
import type { Syntax } from '../languages/syntax';
import { codeOf } from '../languages/tokens';
import type { Judgement } from '../model/evidence';
import type { MutantSite, MutatedFile } from '../model/facts';
import type { Mutant, Review } from '../model/finding';
import type { ProgressSigns } from '../model/progress';
import type { ProjectFiles } from '../model/project-files';
import type { MutantOutcome, RetestHost } from './retest';
import type { MutationRunner } from './run';

/** One mutation tool. Add it to `registry.ts`, and nothing else needs to know its name. */
export interface MutationTool {
  /** As in `Mutant.tool`. */
  readonly id: string;
  readonly name: string;
  /** How to give each mutant more time, to follow "with". */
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
  readonly retester: Retester;
}

/** How a tool tests mutants again. */
export interface Retester {
  /** The folder to run in, where that is not the one that the report's paths start from. */
  folderOf?(mutant: SitedMutant, project: Codebase): string;
  /** Has an outcome for each of the batch's mutants that the tool made. Throws `NotRun` when it judged none. */
  run(batch: Batch, project: Codebase, host: RetestHost): Promise<Outcomes>;
  /** What to type in the batch's folder to get a report on its targets, with as few others as the tool allows. */
  command(batch: Batch, project: Codebase): readonly string[];
}

/** The work of one run of one tool. */
export interface Batch {
  readonly folder: string;
  readonly targets: readonly SitedMutant[];
  /** All current mutants of the targets' files, of every status. The run may judge more of them than was asked. */
  readonly mutants: readonly SitedMutant[];
}

export type Outcomes = Map<SitedMutant, MutantOutcome>;

/** A tool's own way to exclude mutants. It is only ever given mutants of that tool. */
export interface Mechanism {
  /** `a Stryker comment`. */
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
  /** Of every status. */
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

/** Finds one file's mutants in a new report by place and change, since tools number their mutants afresh. */
export function indexesIn(
  reported: MutatedFile,
  file: string,
  mutants: readonly SitedMutant[],
  { files }: Codebase,
): Map<SitedMutant, number> {
  const text = files.text(file);
  const keyOf = ({ range, replacement }: MutantSite, mutator: string | undefined): string =>
    `${range.start} ${range.end} ${mutator} ${codeOf(file, replacement ?? '')}`;
  const byKey = new Map<string, number[]>();
  for (const [index, site] of (text === null ? [] : reported.locate(text)).entries()) {
    if (site !== null) append(byKey, keyOf(site, reported.mutants[index]?.mutator), index);
  }
  const indexes = new Map<SitedMutant, number>();
  for (const mutant of mutants) {
    const alike = mutant.file === file ? byKey.get(keyOf(mutant, mutant.mutator)) : undefined;
    // Mutants that make the same change are paired in turn, and any left over share the last verdict.
    const index = alike?.length === 1 ? alike[0] : alike?.shift();
    if (index !== undefined) indexes.set(mutant, index);
  }
  return indexes;
}

export function filesOf(mutants: readonly SitedMutant[]): string[] {
  return [...new Set(mutants.map(({ file }) => file))];
}
