// The messages that plan edits: reviews, floors and the baseline.
import type { TextEdit } from 'vscode-languageserver-protocol';
import type { AllowScope } from '../model/reason';
import { type FindingRef, RefusableRequest } from './showing';

/** Edits for the text that the server has now. For a closed file, that is the file on disk. */
export interface DocumentEdit {
  readonly uri: string;
  readonly create: boolean;
  /** The file is deleted. It then has no `edits`. */
  readonly deletes: boolean;
  /** The version of the open document that the edits were planned on. */
  readonly version: number | null;
  readonly edits: readonly TextEdit[];
}

export interface EditPlan {
  readonly edits: readonly DocumentEdit[];
  /** What was done, for the user. */
  readonly summary: string;
}

export interface MarkChoice extends EditPlan {
  readonly where: 'tool' | 'ledger';
  readonly label: string;
  readonly detail: string;
  /** The other mutants that this choice silences, one sentence each, saying which are killed today. */
  readonly collateral: readonly string[];
}

export interface MarkChoices {
  /** The mutants and their place, for a question. */
  readonly name: string;
  readonly choices: readonly MarkChoice[];
}

/**
 * Client → server. The choices come with the one that silences least first. The client asks first with any reason, to learn
 * the choices or the refusal, and again with the user's reason.
 */
export const planEquivalent = new RefusableRequest<
  { readonly findings: readonly FindingRef[]; readonly reason: string },
  MarkChoices
>('unproven/planEquivalent');

/** Client → server: what to offer before `planAllow`. */
export const allowOptions = new RefusableRequest<
  { readonly findings: readonly FindingRef[] },
  {
    /** The skips and their place, for a question. */
    readonly name: string;
    /** The scopes whose entries would be wider than asked for, to suit a team's own checker. */
    readonly widened: readonly AllowScope[];
    readonly scopes: readonly { readonly scope: AllowScope; readonly label: string; readonly covers: number }[];
    /** Prefilled values; `reason` is the runner's own. */
    readonly reason: string;
    readonly owner: string;
    readonly runsForReal: string;
  }
>('unproven/allowOptions');

/** Client → server. */
export const planAllow = new RefusableRequest<
  {
    readonly findings: readonly FindingRef[];
    readonly scope: AllowScope;
    readonly reason: string;
    readonly owner: string;
    readonly runsForReal: string;
  },
  EditPlan
>('unproven/planAllow');

/** Client → server: remove the reviews of findings, or the exceptions with these tree keys. */
export const planReopen = new RefusableRequest<
  { readonly findings: readonly FindingRef[] } | { readonly exceptions: readonly string[] },
  EditPlan
>('unproven/planReopen');

/** Client → server: add a report to `ignore`. */
export const planIgnore = new RefusableRequest<{ readonly uri: string }, EditPlan>('unproven/planIgnore');

/** Client → server: record the suggested floors of a workspace folder. */
export const planFloors = new RefusableRequest<{ readonly folder: string }, EditPlan>('unproven/planFloors');

export interface GatePlan extends EditPlan {
  /** Lines of plain text, such as what was tolerated and the CI step. */
  readonly details: readonly string[];
  /** For a plan that tolerates findings which fail today: a question, and a line for each change. */
  readonly preview?: { readonly question: string; readonly changes: readonly string[] };
}

/** Client → server: write the settings and the baseline that a workspace folder lacks. */
export const planInit = new RefusableRequest<{ readonly folder: string }, GatePlan>('unproven/planInit');

/** Client → server: record today's findings of a workspace folder in its baseline. */
export const planBaseline = new RefusableRequest<{ readonly folder: string }, GatePlan>('unproven/planBaseline');
