import { ancestorsOf, baseName, folderOf, joinPath } from '../base/paths';
import type { ProjectFiles } from './project-files';

export const manifestNames: readonly string[] = [
  'package.json',
  'Cargo.toml',
  'go.mod',
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
];

/** Gives the folder of the package that a file belongs to: the nearest with a manifest, or for Go its own. */
export function packageFinder(files: ProjectFiles): (file: string) => string {
  const known = new Map<string, string>();
  const hasManifest = (folder: string): boolean => manifestNames.some((name) => files.has(joinPath(folder, name)));
  return (file) => {
    const folder = folderOf(file);
    if (file.endsWith('.go')) return folder;
    const found = known.get(folder) ?? ancestorsOf(folder).find(hasManifest) ?? '';
    known.set(folder, found);
    return found;
  };
}

/** Judges by the name alone whether a file holds tests, declarations or a tool's settings, which nobody measures. */
export function isSupportFile(file: string): boolean {
  return (
    /(?:^|\/)(?:tests?|__tests__|spec|e2e|benches)\//.test(file) ||
    /^test_|^conftest\.py$|^setup\.py$|^build\.rs$|_test\.\w+$|\.(?:test|spec|d|config|conf)\.\w+$|Tests?\.java$/.test(
      baseName(file),
    )
  );
}
