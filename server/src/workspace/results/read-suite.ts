// Reads the tests, their helpers and their data from the disk.
import { remembered } from '../../base/collections';
import { stableHash } from '../../base/hash';
import { ancestorsOf, folderOf, joinPath } from '../../base/paths';
import type { Pause } from '../../base/pause';
import type { SourceText } from '../../base/source-text';
import { configFile } from '../../config/keys';
import type { Policy } from '../../config/policy';
import { familyOf } from '../../languages/code';
import { languageOf } from '../../languages/registry';
import type { Syntax } from '../../languages/syntax';
import { isSnapshot, Suite, type SuiteParts, type TestFile } from '../../results/suite';
import {
  belongsToTests,
  codeOfTests,
  dataNamedBy,
  dataOfTests,
  examplesIn,
  hasInlineTests,
  settingsDigest,
  settingsFamilyOf,
} from '../../results/test-files';
import { packageFinder } from '../../toolchains/layout';
import { toolchains } from '../../toolchains/registry';
import type { DiskFiles } from '../disk/disk-files';
import { entriesOf } from '../disk/listing';
import type { Root } from '../disk/root';
import { isSource } from '../records/digests';
import type { TreeDigests } from '../records/tree';

export interface SuiteSource {
  readonly root: Root;
  readonly files: DiskFiles;
  readonly syntax: Syntax;
  readonly pause: Pause;
  readonly digests: TreeDigests;
  readonly tracked: readonly string[];
}

const codeRead = new WeakMap<SourceText, Promise<TestFile | null>>();
const settingsRead = new WeakMap<SourceText, string>();

/** `textOf` decides whether unsaved texts count. */
export async function readSuite(
  project: SuiteSource,
  policy: Policy,
  textOf: (file: string) => SourceText | null,
): Promise<Suite> {
  const { root, files, digests, syntax, pause } = project;
  const listed = (): string[] => [...files.all(), ...filesOfData(root, files.all())];
  const tree = [...(await digests.files(listed)).keys()].sort();
  const known = new Set(files.all());
  const [code, data, others]: [TestFile[], string[], string[]] = [[], [], []];
  const settings = ownSettings(policy);
  for (const file of tree) {
    const family = known.has(file) ? settingsFamilyOf(file) : undefined;
    // Source code in a folder of fixtures is data.
    const isCode = known.has(file) && languageOf(file) !== null && familyOf(file) !== null;
    const text = family !== undefined || isCode ? textOf(file) : null;
    if (text === null) {
      if (belongsToTests(file)) data.push(file);
      else if (!isSource(file)) others.push(file);
    } else if (family !== undefined) {
      settings.push({ file, family, digest: remembered(settingsRead, text, () => settingsDigest(file, text)) });
    } else {
      const own = await remembered(codeRead, text, () => readCode(file, text, syntax));
      if (own !== null) code.push(own);
    }
    await pause();
  }
  const texts = code.flatMap(({ file }) => (belongsToTests(file) && textOf(file)) || []);
  const allData = [...data, ...dataNamedBy(texts, others)];
  const contents = (await digests.of(allData)).digests;
  const dataFiles = allData.flatMap((file) => {
    const content = (isSnapshot(file) ? textOf(file) : null) ?? contents.get(file);
    return content === undefined ? [] : dataOfTests(file, content);
  });
  const nearest = packageFinder(files);
  // Go's test data belongs to the package beside its folder.
  const packageOf = (file: string): string => /^(.*?)\/?(?<=^|\/)testdata\//.exec(file)?.[1] ?? nearest(file);
  return new Suite({ files: [...code, ...dataFiles], settings, packageOf });
}

async function readCode(file: string, text: SourceText, syntax: Syntax): Promise<TestFile | null> {
  if (belongsToTests(file) || hasInlineTests(file, text))
    return codeOfTests(file, text, await syntax.digests(file, text));
  return examplesIn(file, text).length === 0 ? null : codeOfTests(file, text, null);
}

/** `[run]` and `[run.args]` count for every language. */
function ownSettings({ ownCommands, ownArguments }: Policy): SuiteParts['settings'][number][] {
  const families = [...new Set(toolchains.flatMap(({ family }) => family ?? []))];
  return [...ownCommands, ...ownArguments].flatMap((own) =>
    families.map((family) => ({
      file: joinPath(own.folder, configFile),
      family,
      digest: stableHash(JSON.stringify(own)),
    })),
  );
}

/** The project's listing leaves these folders out, and without git nothing else names their files. */
function filesOfData(root: Root, files: readonly string[]): string[] {
  const parents = new Set(files.filter(belongsToTests).flatMap((file) => ancestorsOf(folderOf(file))));
  const folders = [...parents].flatMap((parent) =>
    ['testdata', 'fixtures', '__fixtures__'].map((name) => joinPath(parent, name)),
  );
  const found: string[] = [];
  // The loop also visits the folders that it adds.
  for (const folder of folders)
    for (const entry of entriesOf(root.absolute(folder)))
      (entry.isDirectory() ? folders : found).push(joinPath(folder, entry.name));
  return found;
}
