import { mutantSources, type NewSettings } from '../../config/gate-settings';
import { tools } from '../../mutators/registry';
import { advisedSteps } from '../advised-steps';
import type { Judged } from '../judged';

/** The setting that keeps each package with the source of today's mutants. Null when none has any. */
export async function sourcesToRecord({ project, analysis, verdict }: Judged): Promise<NewSettings | null> {
  const reported = new Set<string>();
  for (const { file, mutants } of verdict.evidence.files)
    for (const { tool } of mutants.length === 0 ? [] : await analysis.mutantsOf(file)) reported.add(tool);
  const steps = advisedSteps(project, analysis.policy)(['mutation']).filter(({ own }) => own === undefined);
  // Ours is the last, and so only takes the packages that no other tool fits.
  const chosen = tools.filter(({ id, name }) => steps.some(({ tool }) => tool === name) || reported.has(id));
  return steps.length === 0 ? null : mutantSources(chosen.map(({ id }) => id));
}
