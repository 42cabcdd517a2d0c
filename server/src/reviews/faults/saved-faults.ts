import { folderOf, joinPath, relativeTo } from '../../base/paths';
import type { ReviewProblem } from '../../model/finding';
import { refusal } from '../../model/plan';
import type { Fault, SavedFault } from '../../model/trial';
import { checkLists, entryProblem, withKnownVersion } from '../list-checks';
import { appendEntries, type ListPlan } from '../list-edits';
import { type Entry, lineOf, type ListFiles, type ListSource, readLists, stringIn } from '../list-file';
import { faultId, faultSite, withNewlines } from './fault-site';
import { faultsFormat, faultsVersion } from './format';

/** The `faults.toml` of one folder. Its faults name their files from the root. */
export class SavedFaults {
  readonly files: ListFiles;
  readonly faults: readonly SavedFault[];
  /** The entries that name no fault. */
  readonly invalid: readonly ReviewProblem[];
  private readonly entries: ReadonlyMap<SavedFault, Entry>;

  constructor(private readonly source: ListSource) {
    this.files = withKnownVersion(readLists(faultsFormat, source), faultsVersion, 'the saved faults');
    const { valid, problems } = checkLists(this.files);
    this.invalid = problems;
    this.entries = new Map(valid.map((entry) => [savedFault(entry, source.folder ?? ''), entry]));
    this.faults = [...this.entries.keys()];
  }

  /** A fault that can no longer be applied checks nothing, so it fails the gate. */
  audit(): ReviewProblem[] {
    const lapsed = [...this.entries].flatMap(([fault, entry]) => {
      const file = joinPath(stringIn(entry, 'file') as string);
      const text = this.source.text(file);
      const missing = this.source.has(file) ? 'cannot be read' : 'does not exist';
      const site = text === null ? { why: `${fault.file} ${missing}` } : faultSite(fault, text);
      const remedy = "Write it again for today's code, or remove it.";
      return 'why' in site ? entryProblem(entry, entry.header, `This fault has lapsed. ${site.why}. ${remedy}`) : [];
    });
    return [...this.invalid, ...lapsed];
  }

  /** `file` is relative to the list's folder. A new `faults.toml` is created beside the ledger. */
  plan({ file, original, replacement }: Fault, reason: string, ledger: string | undefined): ListPlan {
    const fields = { file, replace: withNewlines(original), with: withNewlines(replacement), reason };
    const plan = appendEntries(this.files, this.source, [{ table: 'fault', fields }]);
    const [edit] = 'edits' in plan ? plan.edits : [];
    if (edit === undefined || edit.base !== null) return plan;
    const place = ledger === undefined ? edit.file : joinPath(folderOf(ledger), faultsFormat.fileName);
    if (!this.source.has(relativeTo(this.source.folder ?? '', place))) return { edits: [{ ...edit, file: place }] };
    return refusal(`${place} holds something other than saved faults. Rename it, and save the fault again.`);
  }
}

function savedFault(entry: Entry, folder: string): SavedFault {
  const text = (key: string): string => stringIn(entry, key) as string;
  const fault = { file: joinPath(folder, text('file')), original: text('replace'), replacement: text('with') };
  return { ...fault, id: faultId(fault), reason: text('reason'), entry: { file: entry.file, line: lineOf(entry) } };
}
