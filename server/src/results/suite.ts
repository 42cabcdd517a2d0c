// Today's tests as digests, and which of those digests a new verdict depends on.
import { groupBy, onceForEach, remembered } from '../base/collections';
import { stableHash } from '../base/hash';
import { ancestorsOf, baseName, folderOf, isWithin, stemOf } from '../base/paths';
import type { Range } from '../base/source-text';
import { familyOf } from '../languages/code';
import { languageOf } from '../languages/registry';
import type { Basis, DigestSet, TestName } from '../model/results';

export interface KnownTest extends TestName, Range {
  /** A digest of the file's name and the test's code. */
  readonly digest: string;
}

/** A file of tests, or a helper, snapshot or data file of theirs. */
export interface TestFile {
  readonly file: string;
  readonly tests: readonly KnownTest[];
  readonly helpers: readonly string[];
  /** The words of its text, among which are the names of the files and functions that it uses. Empty for data. */
  readonly mentions: Pick<ReadonlySet<string>, 'has'>;
}

export interface SuiteParts {
  readonly files: readonly TestFile[];
  /** The digest of each lock file and file of settings, with the family of languages that it is for. */
  readonly settings: readonly { readonly file: string; readonly family: string; readonly digest: string }[];
  /** The folder of the package that a file belongs to. */
  readonly packageOf: (file: string) => string;
}

function digestSet(digests: readonly string[], sets: readonly DigestSet[] = []): DigestSet {
  return { id: stableHash(digests.join(), sets.map(({ id }) => id).join()), digests, sets };
}

/** All digests of a set, including those of nested sets. */
export const digestsIn = onceForEach((top: DigestSet): ReadonlySet<string> => {
  const [digests, sets] = [new Set<string>(), new Set([top])];
  for (const set of sets) {
    for (const digest of set.digests) digests.add(digest);
    for (const inner of set.sets) sets.add(inner);
  }
  return digests;
});

const helpersOf = onceForEach(({ helpers }: TestFile) => digestSet(helpers));
const wholeOf = onceForEach((own: TestFile) =>
  digestSet(
    own.tests.map(({ digest }) => digest),
    [helpersOf(own)],
  ),
);

export class Suite {
  /** Changes whenever anything that a verdict can rest on does, or the name of a test. */
  readonly id: string;
  readonly byFile: ReadonlyMap<string, TestFile>;
  private readonly present = new Set<string>();
  private readonly held = new WeakMap<DigestSet, boolean>();
  private readonly settings = new Map<string, string>();
  private readonly sets = new Map<string, DigestSet>();
  private readonly bases = new Map<string, Basis>();
  private readonly families = new Map<string | null, readonly TestFile[]>();
  private readonly added = new WeakMap<DigestSet, readonly TestFile[]>();

  constructor(readonly parts: SuiteParts) {
    const { files, settings } = parts;
    this.byFile = new Map(files.map((own) => [own.file, own]));
    for (const { tests, helpers } of files)
      for (const digest of [...helpers, ...tests.map((test) => test.digest)]) this.present.add(digest);
    const ids = files.map((own) => wholeOf(own).id + own.tests.map(({ titles }) => titles).join());
    this.id = stableHash(ids.join(), settings.map(({ digest }) => digest).join());
  }

  /** The files of the tests that could run a source file, with their helpers and data. */
  filesFor(source: string): readonly TestFile[] {
    const family = familyOf(source);
    return remembered(this.families, family, () =>
      this.parts.files.filter(({ file }) => family === null || (familyOf(file) ?? family) === family),
    );
  }

  testsNamed({ file, titles }: TestName): readonly KnownTest[] {
    const tests = this.byFile.get(file)?.tests ?? [];
    return tests.filter((test) => titles.every((title, at) => test.titles[at] === title));
  }

  /** A digest of the settings files in the folder of a source file, above it, or anywhere in its package. */
  settingsOf(source: string): string {
    const [family, folder] = [familyOf(source), folderOf(source)];
    return remembered(this.settings, `${family} ${folder}`, () => {
      const home = this.parts.packageOf(source);
      const above = new Set(ancestorsOf(folder));
      const applying = this.parts.settings.filter(
        (one) =>
          (family ?? one.family) === one.family &&
          (above.has(folderOf(one.file)) || this.parts.packageOf(one.file) === home),
      );
      return stableHash(applying.map(({ digest }) => digest).join());
    });
  }

  /** For a mutant that no test noticed. */
  basisOfMiss(source: string): Basis {
    const all = (): DigestSet => digestSet([], this.filesFor(source).map(wholeOf));
    return this.basis(source, remembered(this.sets, `all ${familyOf(source)}`, all), null);
  }

  /** For a mutant that one of these tests killed. With none, it may have been any test at all. */
  basisOfKill(source: string, suspects: readonly TestName[], killer: Basis['killer'] = null): Basis {
    if (suspects.length === 0 || suspects.some(({ file }) => !this.byFile.has(file)))
      return this.basis(source, this.basisOfMiss(source).tests, killer);
    const sets = [...groupBy(suspects, ({ file }) => file)].map(([file, names]) => {
      const own = this.byFile.get(file) as TestFile;
      const found = names.map((name) => (name.titles.length === 0 ? [] : this.testsNamed(name)));
      // A test that cannot be found in the source may be any test of the file, or an inherited one.
      if (found.some((tests) => tests.length === 0))
        return digestSet([], [wholeOf(own), this.supportOf(own), ...this.usedBy(own).map(wholeOf)]);
      return digestSet([...new Set(found.flat().map(({ digest }) => digest))], [this.supportOf(own)]);
    });
    return this.basis(source, sets.length === 1 ? (sets[0] as DigestSet) : digestSet([], sets), killer);
  }

  /** Whether nothing in a set has changed or gone. */
  holds(set: DigestSet): boolean {
    return remembered(
      this.held,
      set,
      () => set.digests.every((digest) => this.present.has(digest)) && set.sets.every((inner) => this.holds(inner)),
    );
  }

  /** The test files with tests or helpers that a set from `basisOfMiss` lacks, each reduced to those parts. */
  addedSince(source: string, set: DigestSet): readonly TestFile[] {
    return remembered(this.added, set, () => {
      const unchanged = new Set(set.sets.map(({ id }) => id));
      return this.filesFor(source).flatMap((own) => {
        if (unchanged.has(wholeOf(own).id)) return [];
        const tests = own.tests.filter(({ digest }) => !digestsIn(set).has(digest));
        const helpers = own.helpers.filter((digest) => !digestsIn(set).has(digest));
        return tests.length + helpers.length === 0 ? [] : { ...own, tests, helpers };
      });
    });
  }

  private basis(source: string, tests: DigestSet, killer: Basis['killer']): Basis {
    const settings = this.settingsOf(source);
    return remembered(this.bases, `${settings} ${tests.id} ${killer?.file} ${killer?.label}`, () => ({
      settings,
      tests,
      killer,
    }));
  }

  /** All that a file's tests may use besides product code. */
  private supportOf(own: TestFile): DigestSet {
    return remembered(this.sets, `of ${own.file}`, () =>
      digestSet([], [helpersOf(own), this.sharedBy(own.file), ...this.usedBy(own).map(helpersOf)]),
    );
  }

  /** The other files that its tests can use: those of its Go package, and those that it names. */
  private usedBy(own: TestFile): TestFile[] {
    const { file, mentions } = own;
    const sharesFolder = languageOf(file)?.folderIsPackage === true;
    return this.filesFor(file).filter((other) => {
      if (other === own) return false;
      if (isSnapshot(other.file)) return baseName(other.file) === `${baseName(file)}.snap`;
      if (sharesFolder && other.tests.length > 0) return folderOf(other.file) === folderOf(file);
      return mentions.has(stemOf(other.file)) || (sharesFolder && mentions.has(baseName(folderOf(other.file))));
    });
  }

  /** The helpers and data of the file's package and of the packages that enclose it. */
  private sharedBy(file: string): DigestSet {
    const home = this.parts.packageOf(file);
    return remembered(this.sets, `shared ${familyOf(file)} ${home}`, () => {
      const isShared = (other: TestFile): boolean =>
        other.tests.length === 0 && !isSnapshot(other.file) && isWithin(this.parts.packageOf(other.file), home);
      return digestSet([], this.filesFor(file).filter(isShared).map(helpersOf));
    });
  }
}

/** Whether this is a jest or vitest snapshot, which belongs to a single test file. */
export function isSnapshot(file: string): boolean {
  return /\.[cm]?[jt]sx?\.snap$/.test(file);
}
