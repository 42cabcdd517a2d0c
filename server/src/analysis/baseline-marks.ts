import { remembered } from '../base/collections';
import { isWithin } from '../base/paths';
import type { BaselineUse } from '../model/evidence';
import type { FileProblem, Finding } from '../model/finding';
import { Baseline, baselineOf, type Findings, isRecordable, type Moves } from '../reviews/baseline/baseline';
import type { BaselineEntry } from '../reviews/baseline/baseline-text';
import type { FileResult } from './file-analysis';
import type { Surroundings } from './surroundings';

type Matches = ReadonlyMap<Finding, BaselineEntry>;

/** A file's marked result lasts as long as its matches, so that what is worked out from it can be remembered too. */
const markedResults = new WeakMap<Matches, FileResult>();

/** One pass over findings that marks each as baselined or as new. Without a usable baseline it changes nothing. */
export class BaselineMarks {
  readonly problems: readonly FileProblem[];
  private readonly baseline: Baseline | null;
  private readonly used = new Set<BaselineEntry>();

  constructor(
    private readonly surroundings: Surroundings,
    readonly moves: Moves = new Map(),
  ) {
    const baseline = baselineOf(surroundings.files);
    this.baseline = baseline instanceof Baseline ? baseline : null;
    this.problems = baseline !== null && 'problem' in baseline ? [baseline.problem] : [];
  }

  inFile(result: FileResult): FileResult {
    if (this.baseline === null || !result.findings.some(isRecordable)) return result;
    const matches = this.match(this.baseline, result);
    const { tested } = this.baseline.read;
    const { files } = this.surroundings;
    const isRenamed = ({ file }: BaselineEntry): boolean => tested.has(file) && !files.has(file);
    return remembered(markedResults, matches, () => {
      const wasTested = tested.has(result.file) || [...matches.values()].some(isRenamed);
      return { ...result, findings: marked(result.findings, matches, wasTested) };
    });
  }

  withoutFile(findings: readonly Finding[]): readonly Finding[] {
    if (this.baseline === null) return findings;
    return marked(findings, this.match(this.baseline, { file: null, text: null, findings, allMutants: [] }), false);
  }

  /** Once every finding of the opened folder has been marked. */
  use(): BaselineUse | null {
    if (this.baseline === null) return null;
    const { scope } = this.surroundings;
    const entries = this.baseline.read.entries.filter(({ file }) => isWithin(scope, file));
    return { entries: entries.length, unmatched: entries.filter((entry) => !this.used.has(entry)).length };
  }

  private match(baseline: Baseline, own: Findings): Matches {
    const matches = baseline.match(own, this.surroundings.files, this.moves);
    for (const entry of matches.values()) this.used.add(entry);
    return matches;
  }
}

function marked(findings: readonly Finding[], matches: Matches, wasTested: boolean): Finding[] {
  return findings.map((finding) => {
    if (matches.has(finding)) return copyOf(finding, { baselined: true });
    const isNew = isRecordable(finding) && (wasTested || finding.kind === 'skip');
    return isNew ? copyOf(finding, { newSinceBaseline: true }) : finding;
  });
}

/** A mutant's finding has getters, which spreading would lose. */
function copyOf(finding: Finding, marks: Partial<Finding>): Finding {
  return Object.assign(Object.create(Object.getPrototypeOf(finding) as object) as Finding, finding, marks);
}
