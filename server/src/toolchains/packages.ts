import { groupBy } from '../base/collections';
import { ancestorsOf, folderOf, isWithin, relativeTo } from '../base/paths';
import type { ProjectFiles } from '../model/project-files';
import { type Machine, Package } from './package';
import { toolchains } from './registry';
import type { Toolchain } from './toolchain';

export interface TestedPackage {
  readonly toolchain: Toolchain;
  readonly home: Package;
}

export interface PackageSearch {
  readonly files: ProjectFiles;
  readonly machine: Machine;
  /** The opened folder. An example's own tests run when it is the one that is open. */
  readonly scope: string;
  /** The commands are for a copy of the project. */
  readonly inCopy?: boolean;
}

export const exampleFolder =
  /(?:^|\/)(?:examples?|samples?|demos?|templates?|playgrounds?|benchmarks?|tests?|__tests__)(?:\/|$)/;

/** The folders in which one run of a toolchain takes in a package and its tests, apart from examples and test data. */
export function testedPackages(search: PackageSearch): TestedPackage[] {
  const { scope } = search;
  return toolchains.flatMap((toolchain) => {
    const homes = toolchain.testStep === undefined ? [] : packagesOf(toolchain, search);
    const around = homes.findLast(({ folder }) => isWithin(folder, scope));
    const isWanted = (home: Package): boolean =>
      home === around || (isWithin(scope, home.folder) && !exampleFolder.test(relativeTo(scope, home.folder)));
    return homes
      .filter((home) => isWanted(home) && toolchain.testStep?.(home, { coverage: false }) !== null)
      .map((home) => ({ toolchain, home }));
  });
}

/** Whether a file or a folder, named from the root, is part of the package. */
export function holds({ folder, nested }: Package, path: string): boolean {
  return isWithin(folder, path) && !nested.some((inner) => isWithin(inner, relativeTo(folder, path)));
}

/** Each comes after those above it. */
function packagesOf({ manifests, takesIn }: Toolchain, { files, machine, inCopy }: PackageSearch): Package[] {
  const homes = new Map<string, Package>();
  const nearest = (folder: string): Package | undefined =>
    homes.get(ancestorsOf(folder).find((above) => homes.has(above)) ?? folder);
  for (const folder of [...new Set(manifests.flatMap((name) => files.named(name).map(folderOf)))].sort()) {
    const [outer, home] = [nearest(folder), new Package(folder, files, machine, inCopy)];
    if (outer !== undefined && takesIn?.(outer, home) === true) continue;
    if (outer !== undefined) outer.nested = [...outer.nested, relativeTo(outer.folder, folder)];
    homes.set(folder, home);
  }
  if (homes.size === 0) return [];
  for (const [home, own] of groupBy(files.all(), (file) => nearest(folderOf(file))))
    if (home !== undefined) home.files = own.map((file) => relativeTo(home.folder, file)).sort();
  return [...homes.values()];
}
