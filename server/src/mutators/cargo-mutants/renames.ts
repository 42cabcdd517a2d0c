import type { FileEdit } from '../../base/edit';
import { isWithin, joinPath, relativeTo } from '../../base/paths';
import type { Renames } from '../../base/renames';
import type { ProjectFiles } from '../../model/project-files';
import { configAt, workspaceOf } from './config';
import { rewriteEntry } from './config-edits';
import { escapePattern, plainText } from './pattern';

/** Makes the exclusions that start with a file's path follow that file. */
export function planRenames(files: ProjectFiles, file: string, renames: Renames): FileEdit[] {
  const config = configAt(files, file);
  if (config === null) return [];
  const workspace = workspaceOf(file);
  const edits = config.entries.flatMap((entry) => {
    const [, anchor = '', written = '', rest = ''] = /^(\^?)([^:]+\.rs)(:[^]*)$/.exec(entry.source) ?? [];
    const path = plainText(written);
    const renamed = path === null || path === '' ? null : renames(joinPath(workspace, path));
    if (renamed === null || !isWithin(workspace, renamed)) return [];
    const source = anchor + escapePattern(relativeTo(workspace, renamed)) + rest;
    return rewriteEntry(config, entry, { source, fingerprint: null });
  });
  return edits.length === 0 ? [] : [{ file, base: config.text, edits }];
}
