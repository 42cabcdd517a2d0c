import type { Verdict } from '../../analysis/gate/verdict';
import type { Finding } from '../../model/finding';
import { isCoverageFinding } from '../../model/findings';
import type { ProjectFiles } from '../../model/project-files';
import type { ResultCounts } from '../../model/run';
import type { SharedFigures } from '../../model/shared';

export interface OutputContext {
  readonly files: ProjectFiles;
  readonly colors: boolean;
  /** Where the root lies in its repository, which is what GitHub's paths start from. */
  readonly repositoryPrefix: string;
  readonly now: number;
  /** Unproven's version. */
  readonly version: string;
  /** The figures of other commits that `unproven pull` fetched, the newest first. */
  readonly pulledFigures?: readonly SharedFigures[];
  /** Only after `prove`. */
  readonly results?: ResultCounts;
}

/** One `--format`. It gives its text in parts, since the whole can be longer than a string may be. */
export type Output = (verdict: Verdict, context: OutputContext) => Iterable<string>;

/** The level of an annotation or a SARIF result. */
export function levelOf(finding: Finding, failing: ReadonlySet<Finding>): 'error' | 'warning' | 'note' {
  if (failing.has(finding)) return 'error';
  const { kind, state, baselined } = finding;
  const isMinor = isCoverageFinding(finding) || kind === 'ignored' || kind === 'idle-test';
  return isMinor || state === 'reviewed' || baselined === true ? 'note' : 'warning';
}
