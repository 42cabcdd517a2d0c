import type { Pause } from '../base/pause';
import type { SourceText } from '../base/source-text';
import type { Syntax } from '../languages/syntax';
import type { FileProblem } from '../model/finding';
import type { ProjectFiles } from '../model/project-files';
import type { History } from '../model/report';

/** What the analysis is given besides reports, policy and reviews. */
export interface Surroundings {
  readonly files: ProjectFiles & {
    inScope(): readonly string[];
    /** The file as it is on the disk, whatever a buffer holds. */
    saved(file: string): { readonly text: SourceText } | null;
    /** The folders that could not be listed. */
    unreadable(): readonly FileProblem[];
    /** Null for a file that can be read or is missing. */
    whyUnreadable(file: string): string | null;
  };
  readonly syntax: Syntax;
  readonly history: History;
  /** The opened folder, relative to the root. */
  readonly scope: string;
  /** The user named the reports, which makes them one run. */
  readonly oneRun: boolean;
  readonly pause: Pause;
}
