// Which files and packages a baseline is to record as mutation-tested.
import { mutationReach } from '../../analysis/gate/mutation-reach';
import { groupBy } from '../../base/collections';
import { folderOf, isWithin } from '../../base/paths';
import { familyOf, isMeasurable } from '../../languages/code';
import type { FileEvidence } from '../../model/evidence';
import type { Baseline } from '../../reviews/baseline/baseline';
import { guardsOf, isPackageName, packageName } from '../../reviews/baseline/guards';
import { packageFinder } from '../../toolchains/layout';
import type { Judged } from '../judged';
import { renamedFolders } from '../renamed-folders';

/**
 * What the baseline does not say yet. A package counts as tested when most of its files with functions are. The others
 * are listed, since they may have old survivors that nobody has seen.
 */
export async function newlyTested(baseline: Baseline | null, judged: Judged): Promise<Map<string, boolean>> {
  const { verdict, files, project, analysis } = judged;
  const known = baseline?.tested ?? new Map<string, boolean>();
  const mutated = verdict.evidence.files.filter(wasMutated).map(({ file }) => file);
  const tested = new Map(mutated.filter((file) => known.get(file) !== true).map((file) => [file, true]));
  const packageOf = packageFinder(files);
  const isGuarded = guardsOf(new Map([...known].filter(([name]) => isPackageName(name))), packageOf);
  const keyOf = (file: string): string => `${familyOf(file)} ${packageOf(file)}`;
  const sources = groupBy(
    project.files.inScope().filter((file) => isMeasurable(file) && !analysis.policy.excludes(file)),
    keyOf,
  );
  for (const [key, own] of groupBy(mutated.filter(isMeasurable), keyOf)) {
    const [first = ''] = own;
    if (isGuarded(first) || !isWithin(verdict.evidence.scope, packageOf(first))) continue;
    const left: string[] = [];
    for (const file of sources.get(key) ?? []) {
      const text = tested.has(file) || known.get(file) || left.length > own.length ? null : files.text(file);
      if (text && (await project.syntax.outline(file, text, 'digests')).functions.length > 0) left.push(file);
    }
    if (left.length >= own.length) continue;
    for (const file of left) tested.set(file, false);
    tested.set(packageName(packageOf(first), first), true);
  }
  return tested;
}

/** The names under which the baseline has files and packages that no longer exist. */
export function goneNames(baseline: Baseline | null, { files, verdict }: Judged): Set<string> {
  const named = new Set(baseline?.parts.flatMap(({ tables }) => tables.map(({ file }) => file)));
  const exists = (name: string): boolean =>
    isPackageName(name) ? files.all().some((file) => isWithin(folderOf(name), file)) : files.has(name);
  return new Set([...named].filter((name) => name !== '' && isWithin(verdict.evidence.scope, name) && !exists(name)));
}

/** Today's names of the guarded packages that were renamed. */
export async function renamedPackages(gone: ReadonlySet<string>, judged: Judged): Promise<Map<string, boolean>> {
  const names = [...gone].filter(isPackageName);
  const renames = await renamedFolders(names.map(folderOf), judged);
  return new Map(
    names.flatMap((name) => {
      const folder = renames.get(folderOf(name));
      return folder === undefined ? [] : [[packageName(folder, name), true] as const];
    }),
  );
}

/** After narrow runs alone, the old survivors on the file's other lines would be taken for new. */
function wasMutated(own: FileEvidence): boolean {
  const { scoredFiles, narrowFiles, unrun } = mutationReach([own], 0);
  const isExcluded = own.mutants.length === 0 && own.findings.some(({ kind }) => kind === 'survivor');
  return isExcluded || (scoredFiles > narrowFiles && unrun === 0);
}
