import { familyOf, isMeasurable } from '../../languages/code';
import { packageFinder } from '../../toolchains/layout';
import type { Changes } from '../gate/changed-lines';
import type { Change } from './change';
import type { TestPairs } from './test-pairs';

/** The files that the baseline guards, that the change puts in doubt, and for which no mutation result has arrived. */
export async function untestedGuardedFiles(change: Change, changes: Changes, tests: TestPairs): Promise<string[]> {
  const { evidence, files, syntax, policy } = change;
  const { baseline, runs } = evidence;
  if (baseline === null || runs?.provedSince.includes(changes.commit)) return [];
  const mutated = evidence.files.filter(({ mutants, stored }) => mutants.length > 0 || stored);
  const hasResult = new Set(mutated.map(({ file }) => file));
  const open = files
    .inScope()
    .filter((file) => isMeasurable(file) && !hasResult.has(file) && !policy.excludes(file) && baseline.guards(file));

  // Which code an edited test ran is not known here, so any result in its package will do.
  const packageOf = packageFinder(files);
  const keyOf = (file: string): string => `${familyOf(file)} ${packageOf(file)}`;
  const edited = [...tests.today].flatMap(([now, old]) => (old && old.words.join() !== now.words.join() ? old : []));
  const doubted = new Set([...tests.deleted, ...edited].map(({ changed }) => keyOf(changed.file)));
  for (const file of hasResult) doubted.delete(keyOf(file));
  const untested = new Set(open.filter((file) => doubted.has(keyOf(file))));

  for (const [file, { lines }] of await changes.among(open.filter((one) => change.byName.has(one)))) {
    const text = files.text(file);
    if (text === null) continue;
    const { functions } = await syntax.outline(file, text, 'digests');
    const holdsChange = ({ range }: (typeof functions)[number]): boolean =>
      [...lines].some((line) => text.lineAt(range.start) <= line && line <= text.lineAt(range.end));
    if (functions.some(holdsChange)) untested.add(file);
  }
  return [...untested].sort();
}
