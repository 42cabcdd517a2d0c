import type { ProjectFiles } from '../model/project-files';

/** A path as reported and normalised, and each full spelling that the report's roots give it. */
export interface ReportedPath {
  readonly reported: string;
  readonly path: string;
  readonly spellings: readonly string[];
}

/** Where a report lies, and the files that its paths may name. */
export interface ReportInProject {
  readonly files: ProjectFiles;
  /** The root folder stands in for a report outside it. */
  readonly reportFolder: string;
  readonly reportPath: string;
}
