import { groupBy } from '../base/collections';
import { ancestorsOf, folderOf, isWithin, relativeTo } from '../base/paths';
import type { LeftOut } from '../model/run';
import { examplePackage } from './layout';
import { Package, type PackageContext } from './package';
import { toolchains } from './registry';
import type { Toolchain } from './toolchain';

export interface TestedPackage {
  readonly toolchain: Toolchain;
  readonly home: Package;
}

export interface PackageSearch extends PackageContext {
  /** `ignore` in `unproven.toml`. */
  readonly ignores: (path: string) => boolean;
  /** Paths that the user has named. A package that holds one is wanted, wherever it lies. */
  readonly named?: readonly string[];
}

/** A project inside another's folder of tests or of sources is often data for its tests. */
const dataFolder = /(?:^|\/)(?:tests?|__tests__|src)\/./;

/** The packages in which a test command is to run, and those that are left out, with the reason. */
export function findPackages(search: PackageSearch): { tested: TestedPackage[]; leftOut: LeftOut[] } {
  const { scope } = search;
  const tested: TestedPackage[] = [];
  const leftOut: LeftOut[] = [];
  for (const toolchain of toolchains.filter(({ testStep }) => testStep !== undefined)) {
    const homes = packagesOf(toolchain, search);
    const around = homes.findLast(({ folder }) => isWithin(folder, scope));
    for (const home of homes.filter((one) => one === around || isWithin(scope, one.folder))) {
      const why = whyLeftOut({ toolchain, home }, home === around, homes, search);
      if (why === null) tested.push({ toolchain, home });
      else leftOut.push({ folder: home.folder, ...why });
    }
  }
  // A folder may have a manifest of one toolchain only for its tools, and the tests of another.
  const isTold = ({ folder, isHarmless }: LeftOut): boolean =>
    !isHarmless || !tested.some(({ home }) => home.folder === folder);
  return { tested, leftOut: leftOut.filter(isTold) };
}

/** Whether a file or a folder, named from the root, is part of the package. */
export function holds({ folder, nested }: Package, path: string): boolean {
  return isWithin(folder, path) && !nested.some((inner) => isWithin(inner, relativeTo(folder, path)));
}

function whyLeftOut(
  { toolchain, home }: TestedPackage,
  isOpened: boolean,
  homes: readonly Package[],
  { scope, ignores, named = [] }: PackageSearch,
): Omit<LeftOut, 'folder'> | null {
  const hasTests = toolchain.hasTests?.(home) === true;
  const step = toolchain.testStep?.(home, { coverage: false, into: '' }) ?? null;
  // The `test` script of the opened package is the project's own command, wherever its tests lie.
  if (isOpened && step?.observation?.of.includes('node') && step.tool.endsWith(' test')) return null;
  if (!hasTests) return { reason: 'no tests were found there', isHarmless: true };
  if (step === null) return { reason: 'no command for the tests there is known', isHarmless: false };
  if (isOpened || named.some((path) => holds(home, path))) return null;
  const manifest = toolchain.manifests.find((name) => home.has(name)) ?? '';
  if (ignores(`${home.folder}/${manifest}`)) return { reason: '`ignore` in unproven.toml names it', isHarmless: true };
  const path = relativeTo(scope, home.folder);
  const outers = homes.filter((outer) => outer !== home && isWithin(outer.folder, home.folder));
  const isData = outers.some((outer) => dataFolder.test(relativeTo(outer.folder, home.folder)));
  if (!(examplePackage.test(path) || isData) || outers.some((outer) => toolchain.lists?.(outer, home))) return null;
  const reason = 'it lies among examples or test data, and no workspace lists it. To run it, name it with --path';
  return { reason, isHarmless: false };
}

/** The packages that are not members of another, parents first. */
function packagesOf({ manifests, takesIn }: Toolchain, search: PackageSearch): Package[] {
  const { files } = search;
  const [all, homes] = [new Map<string, Package>(), new Map<string, Package>()];
  const nearest = (among: Map<string, Package>, folder: string): Package | undefined =>
    among.get(ancestorsOf(folder).find((above) => among.has(above)) ?? folder);
  for (const folder of [...new Set(manifests.flatMap((name) => files.named(name).map(folderOf)))].sort()) {
    const [outer, home] = [nearest(homes, folder), new Package(folder, search)];
    all.set(folder, home);
    if (outer !== undefined && takesIn?.(outer, home) === true) {
      outer.members = [...outer.members, home];
    } else {
      if (outer !== undefined) outer.nested = [...outer.nested, relativeTo(outer.folder, folder)];
      homes.set(folder, home);
    }
  }
  if (homes.size === 0) return [];
  // A member lists only its own files. The package that it belongs to lists them too.
  for (const among of all.size === homes.size ? [homes] : [all, homes]) {
    const byFolder = groupBy(files.all(), folderOf);
    for (const [home, folders] of groupBy([...byFolder.keys()], (folder) => nearest(among, folder))) {
      const own = folders.flatMap((folder) => byFolder.get(folder) ?? []);
      if (home !== undefined) home.files = own.map((file) => relativeTo(home.folder, file)).sort();
    }
  }
  return [...homes.values()];
}
