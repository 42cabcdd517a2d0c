import { remembered } from '../base/collections';
import { isWithin } from '../base/paths';
import type { BaselineUse, FileEvidence } from '../model/evidence';
import type { FileProblem, Finding } from '../model/finding';
import { withMarks } from '../model/findings';
import {
  Baseline,
  baselineOf,
  type Findings,
  isRecordable,
  type Matches,
  type Moves,
  recordableIn,
} from '../reviews/baseline/baseline';
import type { BaselineEntry } from '../reviews/baseline/baseline-text';
import { guardsOf } from '../reviews/baseline/guards';
import { packageFinder } from '../toolchains/layout';
import type { FileResult } from './file-analysis';
import { whyNoScore } from './gate/mutation-reach';
import type { Placement } from './placement/placement';

/** Cached by the matches, so that a marked result keeps its identity and later caches can use it as a key. */
const markedResults = new WeakMap<Matches, FileResult>();

/** One pass over findings that marks each as baselined or as new. Without a usable baseline it changes nothing. */
export class BaselineMarks {
  readonly problems: readonly FileProblem[];
  private readonly baseline: Baseline | null;
  private readonly used = new Set<BaselineEntry>();
  private guards: ((file: string) => boolean) | undefined;

  constructor(
    private readonly placement: Pick<Placement, 'surroundings' | 'policy'>,
    readonly moves: Moves = new Map(),
  ) {
    const baseline = baselineOf(placement.surroundings.files, placement.policy.configuredFolders);
    this.baseline = baseline instanceof Baseline ? baseline : null;
    this.problems = baseline !== null && 'problem' in baseline ? [baseline.problem] : [];
  }

  /** Returns synchronously when there is nothing to mark, which saves an `await` for each of many files. */
  inFile(result: FileResult): FileResult | Promise<FileResult> {
    const { baseline } = this;
    if (baseline === null || recordableIn(result).length === 0) return result;
    const { files } = this.placement.surroundings;
    const isRenamed = ({ file }: BaselineEntry): boolean => baseline.tested.get(file) === true && !files.has(file);
    return this.match(baseline, result).then((matches) =>
      remembered(markedResults, matches, () => {
        const isGuarded = this.isGuarded(result.file) || [...matches.values()].some(isRenamed);
        return { ...result, findings: marked(result.findings, matches, isGuarded) };
      }),
    );
  }

  async withoutFile(findings: readonly Finding[]): Promise<readonly Finding[]> {
    if (this.baseline === null) return findings;
    const own = { file: null, text: null, findings, allMutants: [] };
    return marked(findings, await this.match(this.baseline, own), false);
  }

  /** How much of the baseline is in use. Call it after every finding of the opened folder has been marked. */
  use(evidence: readonly FileEvidence[]): BaselineUse | null {
    if (this.baseline === null) return null;
    const { scope, files } = this.placement.surroundings;
    const entries = this.baseline.entries.filter(({ file }) => isWithin(scope, file));
    const whole = new Set(evidence.flatMap((own) => (own.mutants.length > 0 && !whyNoScore([own]) ? own.file : [])));
    // An entry counts as unmatched only if a run looked for it, and a narrow run may have left its mutant out.
    const wasSought = ({ file, key }: BaselineEntry): boolean =>
      key.about === 'skip' || whole.has(file) || (whole.size > 0 && !files.has(file));
    return {
      entries: entries.length,
      unmatched: entries.filter((entry) => !this.used.has(entry) && wasSought(entry)).length,
      guards: (file) => this.isGuarded(file),
    };
  }

  private isGuarded(file: string): boolean {
    this.guards ??= guardsOf(this.baseline?.tested ?? new Map(), packageFinder(this.placement.surroundings.files));
    return this.guards(file);
  }

  private async match(baseline: Baseline, own: Findings): Promise<Matches> {
    const matches = await baseline.match(own, this.placement.surroundings, this.moves);
    for (const entry of matches.values()) this.used.add(entry);
    return matches;
  }
}

function marked(findings: readonly Finding[], matches: Matches, isGuarded: boolean): Finding[] {
  return findings.map((finding) => {
    if (matches.has(finding)) return withMarks(finding, { baselined: true });
    // A conditional skip may predate the baseline: without an allow-list it was only a notice, and was not recorded.
    const mayBeOld = finding.skip?.reported === false && finding.skip.constructs[0]?.construct.conditional === true;
    const isNew = isRecordable(finding) && (finding.kind === 'skip' ? !mayBeOld : isGuarded);
    return isNew ? withMarks(finding, { newSinceBaseline: true }) : finding;
  });
}
