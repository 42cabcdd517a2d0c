import { mutantSources, type NewSettings } from '../../config/gate-settings';
import { ownTool } from '../../model/trial';
import { tools } from '../../mutators/registry';
import { advisedSteps } from '../advised-steps';
import type { Judged } from '../judged';

/** The setting that pins each package to the tool that made today's mutants. Null when no package has one. */
export async function sourcesToRecord({ project, analysis, verdict }: Judged): Promise<NewSettings | null> {
  const reported = new Set<string>();
  const mutated = verdict.evidence.files.flatMap(({ file, mutants }) => (mutants.length === 0 ? [] : file));
  for (const file of mutated) for (const { tool } of await analysis.mutantsOf(file)) reported.add(tool);
  const steps = advisedSteps(project, analysis.policy)(['mutation']).filter(({ own }) => own === undefined);
  // The built-in tool comes last, so it only takes the packages that no other tool fits.
  const chosen = tools.filter(({ id, name, runner }) => {
    const isPlanned = steps.some(({ tool }) => tool === name);
    return reported.has(id) || (isPlanned && (id === ownTool || !mutated.some((file) => runner.mutates.test(file))));
  });
  return steps.length === 0 ? null : mutantSources(chosen.map(({ id }) => id));
}
