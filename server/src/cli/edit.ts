import type { Verdict } from '../analysis/gate/verdict';
import { placeOf } from '../model/findings';
import type { Plan, Refused } from '../service/mark';
import { withWriteLock, writeEdits } from '../workspace/disk/write';
import type { Project } from '../workspace/project';
import { judgeProject } from './open';
import { plainLines, type Terminal } from './terminal';
import type { ExitStatus, Input } from './usage';

export type Outcome = (Plan | Refused) & { readonly details?: readonly string[] };

/** Reads, plans and writes under one lock, so that two commands at once both land. */
export function editProject(
  project: Project,
  input: Input,
  terminal: Terminal,
  plan: (verdict: Verdict) => Outcome | Promise<Outcome>,
): Promise<ExitStatus> {
  return withWriteLock(project.root.path, async () => {
    const verdict = await judgeProject(project, input, terminal);
    const [wrongSetting] = (await project.policy()).problems;
    if (wrongSetting !== undefined) throw new Error(`${placeOf(wrongSetting)}: ${wrongSetting.message}`);
    const outcome = await plan(verdict);
    const { details = [] } = outcome;
    if ('refused' in outcome) {
      terminal.writeError(plainLines([outcome.refused, ...details]));
      const listIsBroken = verdict.evidence.problems.some(({ file }) => outcome.refused.includes(file));
      return listIsBroken ? 2 : 1;
    }
    await writeEdits(project.root.path, outcome.edits);
    terminal.write(plainLines([outcome.summary, ...details]));
    return 0;
  });
}
