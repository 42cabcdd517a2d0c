import type { FileEdit } from '../../base/edit';
import { joinPath } from '../../base/paths';
import { tools } from '../../mutators/registry';
import { type CiService, sourceVariable, workflowText } from '../../present/workflows';
import { dependsOn } from '../../toolchains/node/manifest';
import { findPackages } from '../../toolchains/packages';
import { statOf } from '../../workspace/disk/listing';
import { withAnswers } from '../../workspace/process/machine';
import { advisedSteps, searchOf } from '../advised-steps';
import type { Judged } from '../judged';

export interface CiRequest {
  readonly service: CiService;
  /** Where this copy of Unproven came from, as npm names it. */
  readonly source: string | null;
}

/** It never overwrites a file. */
export async function planWorkflow(
  { project, analysis: { policy } }: Judged,
  { service, source: spec }: CiRequest,
): Promise<{ readonly edits: FileEdit[]; readonly notes: string[] }> {
  const { root, git } = project;
  const { tested } = await withAnswers(root, (machine) => findPackages(searchOf(project, policy, machine)));
  const mutating = advisedSteps(project, policy)(['mutation']);
  const folder = joinPath(root.repositoryPrefix);
  const setups = tested.flatMap(({ toolchain, home }) => {
    const step = mutating.find(
      (one) =>
        one.folder === home.folder &&
        tools.some(({ name, runner }) => name === one.tool && runner.toolchains.includes(toolchain.name)),
    );
    const setup = toolchain.inCi?.(home, tools.find(({ name }) => name === step?.tool)?.packages ?? []);
    return setup === undefined ? [] : { ...setup, folder: joinPath(folder, setup.folder) };
  });
  const isDependency = tested.some(({ home }) => home.folder === '' && dependsOn(home, 'unproven'));
  const branch = (await git?.line('symbolic-ref', '--short', 'refs/remotes/origin/HEAD'))?.replace('origin/', '');
  const defaultBranch =
    branch ?? ((await git?.commitOf('main')) || !(await git?.commitOf('master')) ? 'main' : 'master');
  const text = workflowText(service, { setups, folder, defaultBranch, source: isDependency ? 'dependency' : { spec } });

  // A CI service reads its files from the top of the checkout.
  const atTop = (file: string): string => '../'.repeat(folder === '' ? 0 : folder.split('/').length) + file;
  const exists = (file: string): boolean => statOf(root.absolute(atTop(file))) !== null;
  const isIncluded = service === 'gitlab' && exists('.gitlab-ci.yml');
  const file =
    service === 'github' ? '.github/workflows/unproven.yml' : isIncluded ? '.gitlab/unproven.yml' : '.gitlab-ci.yml';
  if (exists(file)) return { edits: [], notes: [`${file} exists, and was left as it is.`] };
  return {
    edits: [{ file: atTop(file), base: null, edits: [{ start: 0, end: 0, text }] }],
    notes: [
      ...(isIncluded ? [`.gitlab-ci.yml was left as it is. Add to it: include: [{ local: ${file} }]`] : []),
      ...(isDependency || spec !== null
        ? []
        : [`This copy of Unproven does not know where it came from. In ${file}, fill in the line ${sourceVariable}.`]),
      'Commit these files. If your tests need a service or a build step, add it to the workflow.',
    ],
  };
}
