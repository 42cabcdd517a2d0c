import { ancestorsOf, folderOf, joinPath } from '../base/paths';
import type { ReportKind } from '../model/facts';
import type { ProjectFiles } from '../model/project-files';
import { toolchains } from './registry';
import type { Commands } from './toolchain';

interface Recipe {
  readonly toolchain: string;
  /** Where to run the command, relative to the root. */
  readonly folder: string;
  readonly kind: ReportKind;
  readonly command: string;
}

/** The commands that would write each kind of report where we look for it, for the toolchains that a project has. */
export function recipesFor(files: ProjectFiles): Recipe[] {
  return toolchains.flatMap(({ name, manifests, coversNested, commands }) => {
    const found = new Map<string, Partial<Commands>>();
    const folders = new Set(manifests.flatMap((manifest) => files.named(manifest).map(folderOf)));
    for (const folder of [...folders].sort()) {
      const read = (file: string): string => files.text(joinPath(folder, file))?.text ?? '';
      if (coversNested && ancestorsOf(folder).some((above) => found.has(above))) continue;
      const written = commands?.(read, folders.size === 1);
      if (written) found.set(folder, written);
    }
    return [...found].flatMap(([folder, written]) =>
      kinds.flatMap((kind) => (written[kind] ? [{ toolchain: name, folder, kind, command: written[kind] }] : [])),
    );
  });
}

const kinds: readonly ReportKind[] = ['coverage', 'mutation', 'tests'];
