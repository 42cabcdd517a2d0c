import type { Verdict } from '../../analysis/gate/verdict';
import type { ProjectFiles } from '../../model/project-files';

export interface OutputContext {
  readonly files: ProjectFiles;
  readonly colors: boolean;
  /** Where the root lies in its repository, which is what GitHub's paths start from. */
  readonly repositoryPrefix: string;
  readonly now: number;
}

/** One `--format`. It gives its text in parts, since the whole can be longer than a string may be. */
export type Output = (verdict: Verdict, context: OutputContext) => Iterable<string>;
