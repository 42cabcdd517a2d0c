import type { Analysis } from '../analysis/analysis';
import type { Verdict } from '../analysis/gate/verdict';
import type { Finding } from '../model/finding';
import { refusal, type Refusal } from '../model/plan';
import type { ProjectFiles } from '../model/project-files';
import type { Project } from '../workspace/project';

export type { Verdict };

/** A folder whose reports have been read. Adapters hand it to the use cases, and leave `project` and `analysis` alone. */
export interface Analysed {
  readonly project: Project;
  readonly analysis: Analysis;
  readonly files: ProjectFiles;
}

/** The same, once every file has been judged. */
export interface Judged extends Analysed {
  readonly verdict: Verdict;
}

/** The findings with these ids, or with ids that start so, each once. */
export function findingsById({ verdict }: Judged, ids: readonly string[]): Finding[] | Refusal {
  const { besidesLines, evidence, blockers } = verdict;
  const found = new Set<Finding>();
  for (const given of ids) {
    const hasId = ({ id }: Finding): boolean => given !== '' && id.startsWith(given.toLowerCase());
    // The ids of uncovered lines are numerous and computed lazily, so look for a full id among the other findings
    // first.
    const whole = given.length === 16 ? besidesLines.filter(hasId) : [];
    const matching = whole.length > 0 ? whole : [...verdict.findings, ...evidence.notices].filter(hasId);
    const [only, other] = matching;
    if (only === undefined) {
      const cause = blockers[0] ?? 'Run `unproven check` for the ids as they are now.';
      return refusal(`No finding has the id ${given}. ${cause}`, 'no-such-finding');
    }
    if (other !== undefined) {
      const message = `${given} is ambiguous: it starts ${matching.length} ids, such as ${only.id} and ${other.id}. Give more of it.`;
      return refusal(message, 'no-such-finding');
    }
    found.add(only);
  }
  return [...found];
}

/** Runs a use case on the findings with these ids, of which there must be at least one. */
export function withFindings<Result>(
  judged: Judged,
  ids: readonly string[],
  use: (findings: [Finding, ...Finding[]]) => Result,
): Result | Refusal {
  const found = findingsById(judged, ids);
  return 'refused' in found ? found : use(found as [Finding, ...Finding[]]);
}

/** Figures from a run that cannot be judged are neither recorded nor compared. */
export function unlessJudgeable({ verdict: { blockers } }: Judged): Refusal | null {
  return blockers.length === 0 ? null : refusal(blockers.join(' '), 'cannot-judge');
}
