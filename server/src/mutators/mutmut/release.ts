import { ancestorsOf, joinPath } from '../../base/paths';
import type { ProjectFiles } from '../../model/project-files';
import type { SitedMutant } from '../tool';

export const environmentNames = ['.venv', 'venv', 'env'];

/**
 * Whether the project's mutmut is 3.6 or later, where a pragma at the end of a statement applies to its first line. The
 * virtual environment says so, or else the report, whose fields 3.6 put in another order. False when neither does.
 */
export function readsWholeStatements({ toolFolder, report }: SitedMutant, files: ProjectFiles): boolean {
  const installed = ancestorsOf(toolFolder)
    .flatMap((folder) => environmentNames.map((name) => joinPath(folder, name)))
    .flatMap((environment) => packageFolders(environment, files))
    .find((folder) => files.has(`${folder}/__main__.py`));
  if (installed !== undefined) return files.has(`${installed}/mutation/pragma_handling.py`);
  const meta = files.text(report)?.text ?? '';
  const typeChecks = meta.indexOf('"type_check_error_by_key"');
  return typeChecks >= 0 && typeChecks < meta.indexOf('"durations_by_key"');
}

function packageFolders(environment: string, files: ProjectFiles): string[] {
  const python = /^version(?:_info)? *= *(\d+\.\d+)/m.exec(files.text(`${environment}/pyvenv.cfg`)?.text ?? '')?.[1];
  return python === undefined
    ? []
    : [`lib/python${python}`, 'Lib'].map((library) => `${environment}/${library}/site-packages/mutmut`);
}
