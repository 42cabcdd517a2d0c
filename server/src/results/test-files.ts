// Which files the tests consist of, and the digests of each.
import { stableHash } from '../base/hash';
import { baseName, folderOf, stemOf } from '../base/paths';
import type { SourceText } from '../base/source-text';
import { familyOf, isTestCode } from '../languages/code';
import type { TestDigests } from '../languages/language';
import { languageOf } from '../languages/registry';
import { toolchains } from '../toolchains/registry';
import type { KnownTest, TestFile } from './suite';

const supportFolder =
  /(?:^|\/)(?:_*(?:fixtures?|snapshots?|mocks?)_*|test[_-]?(?:data|utils?|helpers?|support|kit)|testing|golden|src\/(?:test|\w+Test)\w*)\//;
const supportName =
  /^(?:test[_-]?(?:utils?|helpers?|support|setup)|setupTests|tests?)\.|[.-](?:test|spec|setup)\.|\.(?:snap|feature|golden)$/i;

/** By its path alone. */
export function belongsToTests(file: string): boolean {
  return isTestCode(file) || supportFolder.test(file) || supportName.test(baseName(file));
}

/** The doctests of Rust or Python. In Rust each runs from a doc comment's first fence to the comment's end. */
export function examplesIn(file: string, { text }: SourceText): string[] {
  const family = familyOf(file);
  const fenced = /^[ \t]*\/\/[/!].*?(```.*(?:\r?\n[ \t]*\/\/[/!].*)*)/gm;
  if (family === 'rust') return Array.from(text.matchAll(fenced), ([, code]) => code as string);
  const hasPrompts = family === 'python' && text.includes('>>> ');
  return hasPrompts ? (text.match(/^ *>>> .*(?:\r?\n *[^\s"'].*|\r?\n *["'](?!""|'').*)*/gm) ?? []) : [];
}

export function hasInlineTests(file: string, text: SourceText): boolean {
  return languageOf(file)?.inlineTests !== undefined && /#\[[\w:]*test/.test(text.text);
}

/** `digests` is null for product code that has only examples. */
export function codeOfTests(file: string, text: SourceText, digests: TestDigests | null): TestFile {
  const inFile = (digest: string): string => stableHash(file, digest);
  // These lines decide whether any test of the file is built.
  const built =
    text.text
      .match(/^(?:\/\/go:build |#!\[cfg\().*/gm)
      ?.join()
      .replace(/\s/g, '') ?? '';
  let tests = (digests?.tests ?? []).map((test): KnownTest => ({ ...test, file, digest: inFile(test.digest + built) }));
  // Of two definitions with one name, Python keeps the last.
  if (familyOf(file) === 'python') tests = [...new Map(tests.map((test) => [test.titles.join('.'), test])).values()];
  for (const example of examplesIn(file, text))
    tests.push({ file, titles: [], start: 0, end: 0, digest: inFile(example.replace(/\s+/g, ' ')) });
  let words: Set<string> | undefined;
  const mentions = {
    has: (word: string) => (words ??= new Set(text.text.match(/[\w-]+(?:\.(?:test|spec)\b)?/g))).has(word),
  };
  return { file, tests, helpers: (digests?.helpers ?? []).map(inFile), mentions };
}

/** `content` is a digest, or a snapshot file's text. Each snapshot gets its own digest, since new tests add entries. */
export function dataOfTests(file: string, content: SourceText | string): TestFile {
  const parts =
    typeof content === 'string'
      ? [content]
      : content.text.split(/^(?=exports\[)/m).map((entry) => entry.replaceAll('\r', '').trim());
  return { file, tests: [], helpers: parts.map((part) => stableHash(file, part)), mentions: new Set() };
}

/** Which of `files`, all outside the test folders, the test code seems to read, going by its string literals. */
export function dataNamedBy(code: readonly SourceText[], files: readonly string[]): string[] {
  const quoted = new Set<string>();
  for (const { text } of files.length === 0 ? [] : code)
    for (const [name] of text.matchAll(/(?<=["'`/])[\w.-]+(?=["'`/])/g)) quoted.add(name);
  return files.filter((file) => {
    const folder = baseName(folderOf(file));
    const isNamed = quoted.has(baseName(file)) && stemOf(file) !== baseName(file);
    return isNamed || (/data|cases|samples|examples/i.test(folder) && quoted.has(folder));
  });
}

/** The family of languages whose tests or mutants a file has settings for. */
export function settingsFamilyOf(file: string): string | undefined {
  return toolchains.find(({ settings }) => settings?.test(file))?.family;
}

/** Ignores a manifest's version number, so that a release does not make every result due. */
export function settingsDigest(file: string, { text }: SourceText): string {
  const isManifest = /^(?:package\.json|pyproject\.toml|Cargo\.toml)$/.test(baseName(file));
  const kept = isManifest ? text.replace(/^\s*"?version"?\s*[:=].*/m, '') : text;
  return stableHash(file, kept.replace(/\s+/g, ' ').replaceAll("'", '"'));
}
