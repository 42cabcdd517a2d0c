import { groupBy } from '../base/collections';
import type { FileEdit } from '../base/edit';
import { leavesRoot } from '../base/paths';
import type { Renames } from '../base/renames';
import { type Judgement, joinJudgements } from '../model/evidence';
import type { Mutant, Review } from '../model/finding';
import { oneLine } from './comment-text';
import { nothingToJudge } from './judgement';
import { toolOf, tools } from './registry';
import { type Codebase, isSited, type PlanRequest, type SitedMutant } from './tool';

type MutantsOf = (file: string) => Promise<readonly Mutant[]>;

const mechanisms = tools.flatMap(({ id, mechanism }) => (mechanism === null ? [] : [{ id, mechanism }]));

/** Reads, audits, writes and removes the mutation tools' own exclusions. It keeps no state, so it may live long. */
export class Suppressions {
  constructor(private readonly project: Codebase) {}

  configFiles(): readonly string[] {
    return mechanisms.flatMap(({ mechanism }) => mechanism.config?.files(this.project.files) ?? []);
  }

  /** Whether a tool's settings could exclude any of these, even though their source holds no suppression. */
  mayExclude(mutants: readonly Mutant[]): boolean {
    return mechanisms.some(
      ({ id, mechanism }) => mechanism.config !== undefined && mutants.some(({ tool }) => tool === id),
    );
  }

  /** Reviews from suppressions in the file or in a config file, and the audit of those in the file. */
  async judgeSource(file: string, mutants: readonly Mutant[]): Promise<Judgement> {
    const text = this.project.files.text(file);
    if (text === null) return nothingToJudge;
    const judgements: Judgement[] = [];
    for (const { id, mechanism } of mechanisms) {
      if (mechanism.config === undefined && !mechanism.mayHold(file, text.text)) continue;
      judgements.push(await mechanism.judge(this.project, { file, text, mutants: ofTool(id, mutants) }));
    }
    return joinJudgements(judgements);
  }

  async judgeConfig(file: string, mutantsOf: MutantsOf): Promise<Judgement> {
    const owner = mechanisms.find(({ mechanism }) => mechanism.config?.files(this.project.files).includes(file));
    if (owner?.mechanism.config === undefined) return nothingToJudge;
    return owner.mechanism.config.judge(this.project, file, async (path) => ofTool(owner.id, await mutantsOf(path)));
  }

  /** The reason may be empty, for the user to fill in; until then the suppression excuses nothing. */
  async plan(
    targets: readonly Mutant[],
    mutantsOf: MutantsOf,
    reason: string,
  ): Promise<{ edits: FileEdit[]; mechanism: string; collateral: Mutant[] } | { unavailable: string }> {
    const edits: FileEdit[] = [];
    const silenced: Mutant[] = [];
    const names: string[] = [];
    for (const [id, own] of groupBy(targets, ({ tool }) => tool)) {
      const tool = toolOf(id);
      if (!tool?.mechanism)
        return { unavailable: `Unproven knows no way to make ${tool?.name ?? id} exclude one mutant.` };
      const requests = await this.requestsFor(id, own, mutantsOf);
      if (typeof requests === 'string') return { unavailable: requests };
      const plan = await tool.mechanism.plan(this.project, requests, oneLine(reason));
      if ('unavailable' in plan) return plan;
      edits.push(...plan.edits);
      silenced.push(...plan.silenced);
      names.push(tool.mechanism.name);
    }
    const wanted = new Set(targets.map(({ id }) => id));
    return { edits, mechanism: names.join(' and '), collateral: silenced.filter(({ id }) => !wanted.has(id)) };
  }

  async planRemoval(review: Review, mutantsOf: MutantsOf): Promise<{ edits: FileEdit[] } | { refused: string }> {
    const { file } = review;
    const text = this.project.files.text(file);
    if (text === null) return { refused: `${file} is gone, so there is no suppression to remove.` };
    const mutants = await mutantsOf(file);
    for (const { id, mechanism } of mechanisms) {
      const edit = await mechanism.planRemoval(this.project, { file, text, mutants: ofTool(id, mutants) }, review);
      if (edit !== null) return { edits: [edit] };
    }
    return { refused: `${file}:${review.line} no longer holds that suppression. Look at the finding again.` };
  }

  planRenames(renames: Renames): FileEdit[] {
    const { files } = this.project;
    return mechanisms.flatMap(
      ({ mechanism: { config } }) =>
        config?.files(files).flatMap((file) => config.planRenames(files, file, renames)) ?? [],
    );
  }

  /** One request a file, or why a target cannot be found in today's text. */
  private async requestsFor(
    tool: string,
    targets: readonly Mutant[],
    mutantsOf: MutantsOf,
  ): Promise<PlanRequest[] | string> {
    if (!targets.every(isSited)) return 'The mutant could not be found in the source.';
    const requests: PlanRequest[] = [];
    for (const [file, inFile] of groupBy(targets, (target) => target.file)) {
      const text = leavesRoot(file) ? null : this.project.files.text(file);
      if (text === null) return `${file} is not a file of this project.`;
      if (inFile.some(({ outdated }) => outdated)) return `${file} has changed since the report. Run the tool again.`;
      const all = [...ofTool(tool, await mutantsOf(file)), ...inFile];
      requests.push({ file, text, targets: inFile, mutants: [...new Map(all.map((one) => [one.id, one])).values()] });
    }
    return requests;
  }
}

/** A cheap search with no false negatives. */
export function mayHoldSuppression(file: string, text: string): boolean {
  return mechanisms.some(({ mechanism }) => mechanism.mayHold(file, text));
}

function ofTool(tool: string, mutants: readonly Mutant[]): SitedMutant[] {
  return mutants.filter((mutant): mutant is SitedMutant => mutant.tool === tool && isSited(mutant));
}
