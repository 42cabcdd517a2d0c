import type { Syntax } from '../languages/syntax';
import type { Judgement } from '../model/evidence';
import type { FileProblem, Mutant, Review, Skip } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import { auditAllowList } from './allow-audit';
import { AllowList, type AllowPolicy } from './allow-list';
import { type AllowRequest, planAllow, type ScopeChoice, scopeChoices } from './allow-plan';
import { DeadRules } from './dead-rules';
import { allowListFormat, ledgerFormat } from './keys';
import { Ledger } from './ledger';
import { planLedger } from './ledger-plan';
import { type Plan, removeEntry } from './list-edits';
import { placesOf } from './list-file';
import { type Suggestion, suggestReview } from './owners';

/** Every place where an allow-list or a ledger is looked for. */
export const listFiles: readonly string[] = [...placesOf(allowListFormat), ...placesOf(ledgerFormat)];

interface ListContext extends AllowPolicy {
  readonly files: ProjectFiles;
  readonly syntax: Syntax;
}

/**
 * The allow-list and the ledger as they were when this was made; make a new one when a list changes. Planners accept an
 * empty reason, for the user to fill in. Until then the entry excuses nothing and is a problem.
 */
export class ReviewedLists {
  readonly hasAllowList: boolean;
  /** Lists that cannot be used. They are never written to. */
  readonly problems: readonly FileProblem[];
  /** The source files that ledger entries name. */
  readonly ledgerSources: readonly string[];
  private readonly allowList: AllowList;
  private readonly ledger: Ledger;

  constructor(private readonly context: ListContext) {
    this.allowList = new AllowList(context.files, context);
    this.ledger = new Ledger(context.files, context.syntax);
    const { lists, problems } = this.allowList.files;
    this.hasAllowList = lists.length + problems.length > 0;
    this.problems = [...problems, ...this.ledger.files.problems];
    this.ledgerSources = [...this.ledger.bySource.keys()];
  }

  judgeSkip(skip: Skip): Review | null {
    return this.allowList.judge(skip);
  }

  hasLedgerEntries(file: string): boolean {
    return this.ledger.bySource.has(file);
  }

  /** Takes all of a file's mutants, of every status, or none. It also audits that file's ledger entries. */
  judgeMutants(file: string, mutants: readonly Mutant[]): Promise<Judgement> {
    return this.ledger.judge(file, mutants);
  }

  /** Audits the allow-list, and the ledger entries that are invalid or whose source file is gone. */
  async auditLists(skips: readonly Skip[]): Promise<Judgement> {
    const deadRules = new DeadRules(this.context.files, this.context.syntax);
    const { exceptions, problems } = await auditAllowList(this.allowList, deadRules, skips);
    return { reviews: new Map(), exceptions, problems: [...problems, ...(await this.ledger.audit())] };
  }

  allowScopes(skip: Skip, all: readonly Skip[]): ScopeChoice[] {
    return scopeChoices(skip, all);
  }

  suggest(skip: Skip, file: string | null): Suggestion {
    return suggestReview(this.allowList.entries, this.context.files, skip, file);
  }

  /** With `all`, it refuses an entry for one test that would cover another. */
  planAllow(skip: Skip, request: AllowRequest, all: readonly Skip[] = []): Plan {
    return planAllow(this.allowList, this.context.files, skip, request, all);
  }

  planLedger(
    targets: readonly Mutant[],
    mutantsOf: (file: string) => Promise<readonly Mutant[]>,
    reason: string,
  ): Promise<Plan> {
    return planLedger(this.ledger, targets, mutantsOf, reason);
  }

  planRemoval(review: Review): Plan {
    const all = [...this.allowList.entries, ...[...this.ledger.bySource.values()].flat()];
    const alike = all.filter(
      ({ review: own }) => own.file === review.file && own.line === review.line && own.reason === review.reason,
    );
    // Inline tables may share a line.
    const found = alike.length === 1 ? alike[0] : alike.find(({ review: own }) => own === review);
    if (found === undefined) return { refused: `${review.file} has changed at line ${review.line}. Try again.` };
    return { edits: [removeEntry(found.entry)] };
  }
}
