import { fingerprintOf } from '../analysis/mutants/mutant-findings';
import type { Finding } from '../model/finding';
import { isMutantFinding, placeOf } from '../model/findings';
import { withTexts } from '../model/project-files';
import { type RetestResult as ToolResult, runRetest } from '../workspace/process/retest';
import type { Analysed } from './judged';

export type RetestResult = Omit<ToolResult, 'testFiles'>;

/** Runs the project's own tool on one mutant, and remembers a kill for the editor and the gate. */
export async function retestFinding(
  { project }: Analysed,
  finding: Finding,
  signal: AbortSignal,
  onProgress: (line: string) => void,
): Promise<RetestResult> {
  const { files, history, root, syntax } = project;
  const { mutant, file } = finding;
  const refuse = (message: string): RetestResult => ({ outcome: 'not-run', message, command: null });
  if (!project.settings.trusted)
    return refuse("A re-test runs the project's own tools, which Restricted Mode forbids. Trust this workspace first.");
  if (!isMutantFinding(finding) || mutant === undefined)
    return refuse(`${finding.id} is a finding of kind ${finding.kind}. Only a mutant can be re-tested.`);
  if (file === null)
    return refuse('This mutant has no file in the project. `unproven doctor` says how to map its path.');
  if (finding.outdated)
    return refuse(
      `The mutant at ${placeOf(finding)} is outdated: its code may have changed since the report. Run the mutation tool again.`,
    );
  if (files.unsaved().includes(file)) return refuse(`Save ${file} first: the tool reads it from the disk.`);

  const onDisk = withTexts(files, (name) => files.saved(name)?.text ?? null);
  const sourceBefore = fingerprintOf(file, onDisk);
  const startedAt = Date.now();
  const result = await runRetest({
    root: root.path,
    files: onDisk,
    syntax,
    mutant,
    signal,
    onProgress,
  });
  if (result.outcome === 'survived') history.recordKill(mutant.id, null);
  if (result.outcome !== 'killed') return result;

  const witnesses = [file, ...result.testFiles];
  for (const name of witnesses) files.recheck(name);
  const edited = result.testFiles.find(
    (name) => (files.saved(name)?.modifiedAt ?? 0) > startedAt && (files.saved(name)?.modifiedAt ?? 0) <= Date.now(),
  );
  if (edited !== undefined || fingerprintOf(file, onDisk) !== sourceBefore) {
    return refuse(
      `${edited ?? file} changed while the mutant was being tested, so the result is about other code. Re-test it again.`,
    );
  }
  const stored = history.recordKill(mutant.id, {
    at: Date.now(),
    files: Object.fromEntries(witnesses.map((name) => [name, fingerprintOf(name, onDisk)])),
  });
  history.refresh();
  return stored
    ? result
    : {
        ...result,
        message: `${result.message} The finding stays, since the cache folder cannot be written; UNPROVEN_CACHE_DIR can name another.`,
      };
}
