import { groupBy, sum } from '../base/collections';
import { type FileEdit, mergeEdits } from '../base/edit';
import { ancestorsOf, isWithin, joinPath } from '../base/paths';
import type { Pause } from '../base/pause';
import type { Renames } from '../base/renames';
import type { Syntax } from '../languages/syntax';
import { type Judgement, joinJudgements } from '../model/evidence';
import type { FileProblem, Mutant, Review, ReviewProblem } from '../model/finding';
import { type Refusal, refusal } from '../model/plan';
import type { Fault, SavedFault } from '../model/trial';
import { auditAllowList } from './allow-audit';
import type { AllowPolicy } from './allow-list';
import { type AllowPlan, type AllowRequest, planAllow, type ScopeChoice, scopeChoices } from './allow-plan';
import { DeadRules } from './dead-rules';
import { faultsFormat } from './faults/format';
import { FolderLists, type HeldSkip } from './folder-lists';
import { allowListFormat, ledgerFormat } from './keys';
import { planLedger } from './ledger-plan';
import { type ListPlan, removeEntry } from './list-edits';
import { type ListSource, placesOf } from './list-file';
import { type Suggestion, suggestReview } from './owners';
import { followRenames } from './renames';

/** Every place where a reviewed list is looked for, given the folders below the root that have their own. */
export function listFiles(configuredFolders: readonly string[]): string[] {
  const places = [allowListFormat, ledgerFormat, faultsFormat].flatMap(placesOf);
  return ['', ...configuredFolders].flatMap((folder) => places.map((place) => joinPath(folder, place)));
}

interface ListContext extends AllowPolicy {
  readonly files: ListSource;
  readonly syntax: Syntax;
  /** The folders below the root that have their own `unproven.toml`, and so their own lists. */
  readonly configuredFolders?: readonly string[];
  /** Warnings about those files, which the audit gives with its own. */
  readonly unapplied?: readonly ReviewProblem[];
}

/**
 * The allow-lists and the ledgers as they were when this was made; make a new one when a list changes. A list applies to
 * all that lies in its folder, and a new entry goes to the nearest. Planners accept an empty reason, for the user to fill
 * in. Until then the entry excuses nothing and is a problem.
 */
export class ReviewedLists {
  /** Lists that cannot be used. They are never written to. */
  readonly problems: readonly FileProblem[];
  /** The source files that ledger entries and saved faults name. */
  readonly ledgerSources: readonly string[];
  readonly faults: readonly SavedFault[];
  private readonly faultsByFile: ReadonlyMap<string, readonly SavedFault[]>;
  private readonly root: FolderLists;
  /** The deepest first, and the root last. */
  private readonly folders: readonly FolderLists[];

  /** `previous` only saves time, and must be of the same files. */
  constructor(
    private readonly context: ListContext,
    previous?: ReviewedLists,
  ) {
    const { files, syntax, configuredFolders = [] } = context;
    const listsOf = (folder: string): FolderLists => {
      const earlier = previous?.folders.find((lists) => lists.folder === folder);
      return new FolderLists(folder, files, syntax, context, earlier);
    };
    this.root = listsOf('');
    this.folders = [
      ...configuredFolders.toSorted((a, b) => ancestorsOf(b).length - ancestorsOf(a).length).map(listsOf),
      this.root,
    ];
    this.problems = this.folders.flatMap(({ allowList, ledger, saved }) => [
      ...allowList.files.problems,
      ...ledger.files.problems,
      ...saved.files.problems,
    ]);
    this.faults = this.folders.toReversed().flatMap(({ saved }) => saved.faults);
    this.faultsByFile = groupBy(this.faults, ({ file }) => file);
    this.ledgerSources = this.folders.flatMap(({ folder, ledger, saved }) => [
      ...[...ledger.bySource.keys()].map((file) => joinPath(folder, file)),
      ...saved.faults.map(({ file }) => file),
    ]);
  }

  hasAllowListFor(file: string): boolean {
    return this.over(file).some(({ hasAllowList }) => hasAllowList);
  }

  isRequired(skip: HeldSkip): boolean {
    return this.root.allowList.isRequired(skip);
  }

  judgeSkip(skip: HeldSkip): Review | null {
    for (const lists of this.folders) {
      const review = lists.holdsSkip(skip) ? lists.allowList.judge(lists.ownSkip(skip)) : null;
      if (review !== null) return review;
    }
    return null;
  }

  faultsIn(file: string): readonly SavedFault[] {
    return this.faultsByFile.get(file) ?? [];
  }

  hasLedgerEntries(file: string): boolean {
    return this.over(file).some((lists) => lists.ledger.bySource.has(lists.nameOf(file)));
  }

  /** Takes all of a file's mutants, of every status, or none. It also audits that file's ledger entries. */
  async judgeMutants(file: string, mutants: readonly Mutant[]): Promise<Judgement> {
    const judgements: Judgement[] = [];
    for (const lists of this.over(file)) judgements.push(await lists.ledger.judge(lists.nameOf(file), mutants));
    return joinJudgements(judgements);
  }

  /** Audits the allow-lists, the saved faults, and the ledger entries that are invalid or whose source file is gone. */
  async auditLists(skips: readonly HeldSkip[], pause: Pause = () => undefined): Promise<Judgement> {
    const audits: Omit<Judgement, 'reviews'>[] = [{ exceptions: [], problems: this.context.unapplied ?? [] }];
    for (const lists of this.folders) {
      const deadRules = new DeadRules(lists.files, this.context.syntax);
      audits.push(await auditAllowList(lists.allowList, deadRules, lists.ownSkips(skips), pause));
      audits.push({ exceptions: [], problems: [...(await lists.ledger.audit()), ...lists.saved.audit()] });
    }
    return joinJudgements(audits.map((audit) => ({ reviews: new Map(), ...audit })));
  }

  /** Several skips get the scopes that fit all of them. */
  allowScopes(skips: readonly HeldSkip[], all: readonly HeldSkip[]): ScopeChoice[] {
    const [first = [], ...others] = [...groupBy(skips, (skip) => this.nearestTo(skip))].map(([lists, own]) =>
      scopeChoices(lists.allowList, lists.ownSkips(own), lists.ownSkips(all)),
    );
    return first.flatMap((choice) => {
      const alike = others.flatMap((choices) => choices.find(({ scope }) => scope === choice.scope) ?? []);
      return alike.length < others.length
        ? []
        : { ...choice, covers: choice.covers + sum(alike, ({ covers }) => covers) };
    });
  }

  suggest(skip: HeldSkip, file: string | null): Suggestion {
    const suggestions = this.folders
      .filter((lists) => lists.holdsSkip(skip))
      .map((lists) => suggestReview(lists, lists.ownSkip(skip), file === null ? null : lists.nameOf(file)));
    return suggestions.find(({ owner }) => owner !== null) ?? { owner: null, runsForReal: null };
  }

  /** `all` tells what else the entries cover. */
  planAllow(skips: readonly HeldSkip[], request: AllowRequest, all: readonly HeldSkip[] = []): AllowPlan | Refusal {
    const plans: AllowPlan[] = [];
    for (const [lists, own] of groupBy(skips, (skip) => this.nearestTo(skip))) {
      const plan = planAllow(lists, lists.ownSkips(own), request, lists.ownSkips(all));
      if ('refused' in plan) return plan;
      plans.push(plan);
    }
    return {
      edits: plans.flatMap(({ edits }) => edits),
      entries: sum(plans, ({ entries }) => entries),
      covered: plans.flatMap(({ covered }) => covered),
      notes: plans.flatMap(({ notes }) => notes),
    };
  }

  async planLedger(
    targets: readonly Mutant[],
    mutantsOf: (file: string) => Promise<readonly Mutant[]>,
    reason: string,
  ): Promise<ListPlan> {
    if (targets.length === 0) return await planLedger(this.root, targets, mutantsOf, reason);
    const edits: FileEdit[] = [];
    for (const [lists, own] of groupBy(targets, ({ file }) => this.over(file ?? '')[0] ?? this.root)) {
      const plan = await planLedger(lists, own, mutantsOf, reason);
      if ('refused' in plan) return plan;
      edits.push(...plan.edits);
    }
    return { edits };
  }

  planFault(fault: Fault, reason: string): ListPlan {
    const lists = this.over(fault.file)[0] ?? this.root;
    return lists.saved.plan({ ...fault, file: lists.nameOf(fault.file) }, reason, lists.ledger.files.lists[0]?.file);
  }

  /** What keeps entries of the `faults.toml` files from being tried. */
  invalidFaults(): FileProblem[] {
    return this.folders.flatMap(({ saved }) => [
      ...saved.files.problems,
      ...saved.invalid.map(({ file, range, message }) => ({
        file,
        span: this.context.files.text(file)?.spanOf(range) ?? null,
        message,
      })),
    ]);
  }

  planRemoval(review: Review): ListPlan {
    const all = this.folders.flatMap(({ allowList, ledger }) => [
      ...allowList.entries,
      ...[...ledger.bySource.values()].flat(),
    ]);
    const alike = all.filter(
      ({ review: own }) => own.file === review.file && own.line === review.line && own.reason === review.reason,
    );
    // Inline tables may share a line.
    const found = alike.length === 1 ? alike[0] : alike.find(({ review: own }) => own === review);
    if (found === undefined) return refusal(`${review.file} has changed at line ${review.line}. Try again.`);
    // A test that several constructs can skip gets an entry for each, which together are one review.
    const sameness = ({ entry, review: { file, reason, owner } }: typeof found): string =>
      JSON.stringify([
        file,
        reason,
        owner,
        ...['test', 'component', 'jobs'].map((key) => entry.fields.get(key)?.value),
      ]);
    const isOfTest = found.entry.fields.has('test') && found.entry.fields.has('fingerprint');
    const together = isOfTest ? all.filter((other) => sameness(other) === sameness(found)) : [found];
    return { edits: mergeEdits(together.map(({ entry }) => removeEntry(entry))) };
  }

  planRenames(renames: Renames): FileEdit[] {
    return this.folders.flatMap((lists) => followRenames(lists, renames));
  }

  /** The lists that apply to a file, the nearest first. */
  private over(file: string): FolderLists[] {
    return this.folders.filter(({ folder }) => isWithin(folder, file));
  }

  private nearestTo(skip: HeldSkip): FolderLists {
    return this.folders.find((lists) => lists.holdsSkip(skip)) ?? this.root;
  }
}
