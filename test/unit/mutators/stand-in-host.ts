import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SourceText } from '../../../server/src/base/source-text';
import { readReport } from '../../../server/src/formats/read-report';
import type { MutationFacts } from '../../../server/src/model/facts';
import type { Command, Finished, RetestHost } from '../../../server/src/mutators/retest';
import type { Batch, Retester, SitedMutant } from '../../../server/src/mutators/tool';
import { withHost } from '../../../server/src/workspace/process/retest-host';
import { memoryFiles } from '../../support/memory-files';
import { memorySource } from '../../support/memory-source';
import { fixtures, scratch } from '../../support/scratch';
import { mutant, syntax } from './support';

export const fixtureText = (path: string) => readFileSync(join(fixtures, path), 'utf8');

export const codebase = (files: Record<string, string>) => ({ files: memoryFiles(files), syntax });

/** The mutants of a report's first file, placed in `text`. Each has its index for an id. */
export async function mutantsIn(reportName: string, report: string, file: string, text: string) {
  const { facts } = (await readReport(memorySource(reportName, report))) as { facts: MutationFacts };
  const sites = facts.files[0].locate(new SourceText(text));
  return facts.files[0].mutants.map(
    (one, at) => mutant({ ...one, ...sites[at], id: String(at), tool: facts.tool, file }) as SitedMutant,
  );
}

export interface StandIn {
  readonly files: Record<string, string>;
  /** The programs on the PATH. */
  readonly installed: readonly string[];
  /** Does what the tool would do for a command. */
  readonly answer: (command: Command, host: RetestHost) => Partial<Finished>;
}

/** Re-tests on real files, but starts no program. Commands are recorded with the paths `/project` and `/scratch`. */
export async function retestWith(retester: Retester, batch: Batch, { files, installed, answer }: StandIn) {
  const root = scratch(files);
  const commands: Command[] = [];
  const outcomes = await withHost({ root, signal: new AbortController().signal, onLine() {} }, (host) =>
    retester.run(batch, codebase(files), {
      ...host,
      findProgram: (name, folders) =>
        folders.map((folder) => `${folder}/${name}`).find((path) => host.exists(path)) ??
        (installed.includes(name) ? name : null),
      async run(command) {
        const text = JSON.stringify(command).replaceAll(host.scratch, '/scratch');
        commands.push(JSON.parse(text.replaceAll(host.pathOf(''), '/project')));
        return { exitCode: 0, stdout: [], stderr: [], ...answer(command, host) };
      },
    }),
  );
  const statuses = batch.mutants.map((one) => outcomes.get(one)?.status);
  return { commands, statuses, testFiles: outcomes.get(batch.targets[0])?.testFiles };
}
