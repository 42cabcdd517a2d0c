import type { FileResult } from '../analysis/file-analysis';
import type { SomeTests } from '../analysis/mutants/covering-tests';
import type { Range } from '../base/source-text';
import type { Finding, Mutant } from '../model/finding';
import type { Report } from '../model/report';

/** One file as the editor is to show it. */
export interface FileView {
  readonly result: FileResult;
  /** With the notices, and without what the changed-lines filter hides. */
  readonly findings: readonly Finding[];
  readonly isFiltered: boolean;
  /** Tools measure files of this kind, and `exclude` does not name it. */
  readonly isScored: boolean;
  /** All the reports of the project, not only those about this file. */
  readonly reports: readonly Report[];
  testsOf(mutants: readonly Mutant[], range: Range | null, most: number): Promise<SomeTests>;
}
