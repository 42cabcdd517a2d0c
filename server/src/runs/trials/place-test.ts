// Finds the tests of a run's report in the source.
import { onceForEach } from '../../base/collections';
import { joinPath, normalisePath } from '../../base/paths';
import { labelOf } from '../../analysis/trials/run-outcome';
import type { DeclaredTest } from '../../languages/language';
import { contains } from '../../languages/nodes';
import { languageOf } from '../../languages/registry';
import { GoModules } from '../../locate/paths-go';
import { TestLocator } from '../../locate/tests';
import type { ReportedTest } from '../../model/facts';
import type { Basis } from '../../model/results';
import { within } from '../../workspace/disk/root';
import type { TestCommand } from './test-commands';
import type { Worker } from './worker';

const locatorOf = onceForEach((worker: Worker) =>
  onceForEach((command: TestCommand) => {
    const { files, syntax } = worker.trial.project;
    const { folder } = worker.stepOf(command);
    const modules = new GoModules(files);
    return new TestLocator({
      files,
      syntax,
      reportFolder: folder,
      resolve(path) {
        const inCopy = within(worker.bench.layout.root, path.startsWith('/') || /^\w:/.test(path) ? path : '/');
        const file = inCopy ?? joinPath(folder, normalisePath(path));
        return files.has(file) ? file : null;
      },
      // Our own runner names a package by its folder.
      goPackageFolder: (path) => (path.startsWith('./') ? path.slice(2) : (modules.locate(path, folder)[0] ?? null)),
    });
  }),
);

/** The file of a reported test, and the tests in it that it most likely is. */
export async function placeTest(
  worker: Worker,
  command: TestCommand,
  record: ReportedTest,
): Promise<{ readonly file: string; readonly sites: readonly DeclaredTest[] } | null> {
  const { files, syntax } = worker.trial.project;
  const file = await locatorOf(worker)(command).fileOf(record);
  const text = file === null ? null : files.text(file);
  if (file === null || text === null) return null;
  const matches =
    languageOf(file)?.naming?.match(record, file, await syntax.outline(file, text, 'digests'), text) ?? [];
  const likeliest = matches.some(({ certain }) => certain) ? matches.filter(({ certain }) => certain) : matches;
  return { file, sites: likeliest.map(({ site }) => site) };
}

/** A test that cannot be found in the source is named by its file alone. Null when even the file is unknown. */
export async function killerOf(worker: Worker, command: TestCommand, record: ReportedTest): Promise<Basis['killer']> {
  const placed = await placeTest(worker, command, record);
  if (placed === null) return null;
  const { file, sites } = placed;
  const known = worker.trial.suite.byFile.get(file)?.tests ?? [];
  const [only, other] = known.filter((test) => sites.some(({ range }) => contains(test, range)));
  return { file, titles: other === undefined ? (only?.titles ?? []) : [], label: labelOf(record) };
}
