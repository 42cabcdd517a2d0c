import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { KeptResults } from '../../analysis/mutants/stored-mutants';
import { isWithin } from '../../base/paths';
import type { Policy } from '../../config/policy';
import { recordsFolder } from '../../model/stamp';
import type { Suite } from '../../results/suite';
import { entriesOf, orNull } from '../disk/listing';
import { nearestWith, realPathOf, type Root } from '../disk/root';
import { readSuite, type SuiteSource } from './read-suite';
import type { ResultStore } from './result-store';

/** The stored results with the tests as they are saved. Null with none. The same object comes back until either changes. */
export async function readKeptResults(
  project: SuiteSource & { readonly results: ResultStore; readonly usesPulled: boolean },
  policy: Policy,
  previous: KeptResults | null,
  known?: Suite,
): Promise<KeptResults | null> {
  const { results, files, tracked, root } = project;
  // Anyone can commit a result that says that a mutant was killed.
  const isCommitted = tracked.some((file) => isWithin(recordsFolder, file));
  if (isCommitted) results.forget();
  else results.refresh(otherWorktrees(root));
  const byFile = project.usesPulled && !isCommitted ? results.withPulled() : results.byFile;
  if (byFile.size === 0) return null;
  const read = known ?? (await readSuite(project, policy, (file) => files.saved(file)?.text ?? null));
  const suite = read.id === previous?.suite.id ? previous.suite : read;
  return byFile === previous?.byFile && suite === previous.suite ? previous : { byFile, suite };
}

/** The root's place in each other worktree of its repository, from git's own records. */
function otherWorktrees({ realPath, repositoryPrefix }: Root): string[] {
  const top = nearestWith('.git', realPath);
  if (top === undefined) return [];
  const pathIn = (file: string): string | null =>
    orNull(() => resolve(dirname(file), readFileSync(file, 'utf8').replace('gitdir:', '').trim()));
  const own = pathIn(join(top, '.git'));
  const common = (own && pathIn(join(own, 'commondir'))) ?? join(top, '.git');
  const linked = entriesOf(join(common, 'worktrees')).map(({ name }) =>
    pathIn(join(common, 'worktrees', name, 'gitdir')),
  );
  return [common, ...linked]
    .flatMap((gitPath) => (gitPath === null ? [] : (realPathOf(join(dirname(gitPath), repositoryPrefix)) ?? [])))
    .filter((path) => path !== realPath);
}
