import { resolve } from 'node:path';
import type { Verdict } from '../analysis/gate/verdict';
import type { Finding } from '../model/finding';
import { statOf } from '../workspace/disk/listing';
import { Project } from '../workspace/project';
import { ProgressLine, type Terminal } from './terminal';
import { type Flag, type Input, UsageError } from './usage';

export const artifactFlag: Flag = {
  value: 'FILE',
  repeats: true,
  help: 'Read this report, folder or glob instead of searching. Reports named together are one run.',
};

export const jobFlag: Flag = { value: 'NAME', help: 'Apply only the allow-list entries for this CI job.' };

/** A project in `folder` as the command's flags ask for it, not read yet. */
export function openProject(input: Input, terminal: Terminal, folder = '.'): Project {
  const path = resolve(terminal.folder, folder);
  if (statOf(path)?.isDirectory() !== true) throw new UsageError(`${folder} is not a folder.`);
  // A report's path is taken from the current folder, or failing that from DIR.
  const artifacts = input.list('artifact').map((file) => {
    const [here, there] = [resolve(terminal.folder, file), resolve(path, file)];
    return statOf(here) === null && statOf(there) !== null ? there : here;
  });
  const project = new Project(path, {
    artifacts: artifacts.length > 0 ? artifacts : undefined,
    scanOnly: input.has('scan-only'),
  });
  project.configure({
    job: input.text('job') ?? null,
    required: input.list('require'),
    changedSince: input.text('changed') ?? null,
  });
  return project;
}

export async function judgeProject(project: Project, input: Input, terminal: Terminal): Promise<Verdict> {
  const progress = new ProgressLine(terminal);
  try {
    await project.refresh({
      onProgress: (message, fraction) =>
        progress.show(fraction === 0 ? message : `${Math.floor(fraction * 100)}% ${message}`),
    });
    const options = { strict: input.has('strict') };
    return await project.verdict(options, (done, total) => progress.show(`Checking files, ${done} of ${total}`));
  } finally {
    progress.clear();
  }
}

export function findingById(prefix: string, { findings, evidence, blockers }: Verdict): Finding {
  const matching = [...findings, ...evidence.notices].filter(
    ({ id }) => prefix !== '' && id.startsWith(prefix.toLowerCase()),
  );
  const [only, other] = matching;
  if (only === undefined)
    throw new Error(
      `No finding has the id ${prefix}. ${blockers[0] ?? 'Run `unproven check` for the ids as they are now.'}`,
    );
  if (other === undefined) return only;
  throw new Error(
    `${prefix} is ambiguous: it starts ${matching.length} ids, such as ${only.id} and ${other.id}. Give more of it.`,
  );
}
