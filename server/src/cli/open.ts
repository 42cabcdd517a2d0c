import type { Refusal } from '../model/plan';
import { plainLines } from '../present/outputs/plain-text';
import { CheckedFolder } from '../service/checked-folder';
import { ProgressLine, type Terminal } from './terminal';
import { type ExitStatus, type Flag, type Input, UsageError } from './usage';

export const artifactFlag: Flag = {
  value: 'FILE',
  repeats: true,
  help: 'Read this report, folder or glob instead of searching. Reports named together are one run.',
};

/** `what` is what the flag narrows, such as `findings`. */
export function changedFlag(what: string): Flag {
  return {
    value: 'REF',
    needs: 'a ref, such as origin/main',
    help: `Keep only ${what} on lines changed since the merge base with REF.`,
  };
}

export const outFlag: Flag = {
  value: 'DIR',
  needs: 'a value',
  help: 'Copy the reports to this folder, beside their stamp.',
};

export const jobFlag: Flag = { value: 'NAME', help: 'Apply only the allow-list entries for this CI job.' };

/** Opens the folder with the options that the flags give. Its reports are not read yet. */
export function openFolder(input: Input, terminal: Terminal, folder = '.'): CheckedFolder {
  const progress = new ProgressLine(terminal);
  const opened = CheckedFolder.open({
    from: terminal.folder,
    folder,
    artifacts: input.list('artifact'),
    scanOnly: input.has('scan-only'),
    strict: input.has('strict'),
    job: input.text('job'),
    required: input.list('require'),
    changedSince: input.text('changed'),
    onProgress: (message) => (message === null ? progress.clear() : progress.show(message)),
  });
  if (opened === null) throw new UsageError(`${folder} is not a folder.`);
  return opened;
}

export type Outcome<Done> = (Done | Refusal) & { readonly details?: readonly string[] };

/** Prints a summary of what was done or a refusal, and returns the exit status. */
export function tell(outcome: Outcome<{ readonly summary: string }>, terminal: Terminal): ExitStatus {
  const { details = [] } = outcome;
  if ('summary' in outcome) {
    terminal.write(plainLines([outcome.summary, ...details]));
    return 0;
  }
  const { code, refused } = outcome;
  const isAboutTheEdit = code === 'not-applicable' || code === 'broken-file';
  terminal.writeError(plainLines([isAboutTheEdit ? refused : `unproven: ${refused}`, ...details]));
  return code === 'not-applicable' ? 1 : 2;
}
