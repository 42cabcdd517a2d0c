import { ancestorsOf, joinPath } from '../../base/paths';
import type { ProjectFiles } from '../../model/project-files';
import { environmentNames } from '../../toolchains/python/environment';
import type { SitedMutant } from '../tool';

/**
 * Whether the virtual environment has mutmut 3.6 or later, where a pragma at the end of a statement applies to its first
 * line. False when there is no environment to look into.
 */
export function readsWholeStatements({ toolFolder }: SitedMutant, files: ProjectFiles): boolean {
  return ancestorsOf(toolFolder)
    .flatMap((folder) => environmentNames.map((name) => joinPath(folder, name)))
    .flatMap((environment) => packageFolders(environment, files))
    .some((folder) => files.has(`${folder}/mutation/pragma_handling.py`));
}

function packageFolders(environment: string, files: ProjectFiles): string[] {
  const python = /^version(?:_info)? *= *(\d+\.\d+)/m.exec(files.text(`${environment}/pyvenv.cfg`)?.text ?? '')?.[1];
  return python === undefined
    ? []
    : [`lib/python${python}`, 'Lib'].map((library) => `${environment}/${library}/site-packages/mutmut`);
}
