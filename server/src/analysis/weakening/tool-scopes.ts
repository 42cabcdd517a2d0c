// Reads, from the settings of a test runner or a coverage or mutation tool, which code and which tests it is to look at.
import { baseName } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import { disabledMutators } from '../../mutators/gremlins/settings';

/** One value of a setting that chooses code or tests. */
export interface ScopeValue {
  readonly key: string;
  readonly value: string;
  readonly line: number;
  /** Whether what it names is left out, or is all that is taken. */
  readonly way: 'leaves-out' | 'takes';
  readonly about: 'code' | 'tests';
}

/** For each kind of file, the parts of it that are about these tools. */
const regions: readonly (readonly [name: RegExp, parts: RegExp])[] = [
  [
    /^package\.json$/,
    /^([ \t]*)"(?:jest|nyc|c8|mocha|ava|stryker)"\s*:\s*\{(?:.*\},?$|[^]*?^\1\})|"[\w:-]*(?:test|cover)[\w:-]*"\s*:\s*".*/gm,
  ],
  [/^vite\.config\./, /\btest\s*:\s*\{[^]*/g],
  [
    /^(?:\.?(?:vitest|jest|ava|stryker)\.(?:[\w-]+\.)?conf(?:ig)?\.|\.(?:mocharc|nycrc|c8rc|coveragerc|gremlins)\b|mutants\.toml$|\.?pytest\.(?:ini|toml)$)/,
    /[^]+/g,
  ],
  [/^(?:pyproject\.toml|setup\.cfg|tox\.ini)$/, /^\[(?:tool[.:])?(?:coverage|pytest|mutmut)\b.*(?:\r?\n(?!\[).*)*/gm],
  [/^pom\.xml$/, /<artifactId>(?:maven-surefire-plugin|jacoco-maven-plugin|pitest-maven)<[^]*?<\/plugin>/g],
  [/^build\.gradle(?:\.kts)?$/, /^.*\b(?:(?:ex|in)clude(?:Tags|TestsMatching)|excludedClasses|targetClasses)\b.*/gm],
];

const keys: readonly (readonly [ScopeValue['way'], ScopeValue['about'] | null, string])[] = [
  [
    'leaves-out',
    'code',
    'omit|exclude_(?:re|globs|lines|also)|exclude-files|coveragePathIgnorePatterns|excludedMutations|do_not_mutate|excluded(?:Classes|Methods)',
  ],
  [
    'leaves-out',
    'tests',
    'testPathIgnorePatterns|norecursedirs|ignore(?:-glob)?|deselect|excludedGroups|exclude(?:Tags|TestsMatching)|test-skip-pattern|f?grep|testNamePattern|test-name-pattern|groups|include(?:Tags|TestsMatching)',
  ],
  ['leaves-out', null, 'excludes?'],
  [
    'takes',
    'code',
    'mutate|collectCoverageFrom|source(?:_pkgs|_paths)?|paths_to_mutate|only_mutate|examine_(?:re|globs)|targetClasses',
  ],
  ['takes', 'tests', 'testpaths|testMatch|spec|python_(?:files|classes|functions)'],
  ['takes', null, 'includes?'],
];
const anyKey = keys.map(([, , pattern]) => pattern).join('|');
const setting = new RegExp(
  String.raw`(?<![\w.-])(?:(--(?:${anyKey})|-[kmgt])(?:[ =]|["'],)|<(${anyKey})>(?!\s*<(?:${anyKey})>)|(?:(?:run|report)\.)?(${anyKey})["']?[ \t]*(?:[:=(]|(?=['"][\w*])))`,
  'g',
);

export function isToolSettings(file: string): boolean {
  const name = baseName(file);
  return regions.some(([pattern]) => pattern.test(name));
}

export function scopeValuesIn(file: string, source: SourceText | null): ScopeValue[] {
  const disabled = disabledMutators(file, source).map(
    ({ name, line }): ScopeValue => ({ key: 'mutants', value: name, line, way: 'leaves-out', about: 'code' }),
  );
  return [...listedIn(file, source), ...disabled];
}

/** Strings are matched only to be kept. The `paths` table of coverage.py has a key `source` that chooses nothing. */
const stringOrSkipped = /(["'`]).*?\1|<!--[^]*?-->|(?:^|\s)(?:#|\/\/).*|^\[(?:.*coverage.)?paths\](?:\s+[^[\s].*)*/gm;

function listedIn(file: string, source: SourceText | null): ScopeValue[] {
  const parts = regions.find(([pattern]) => pattern.test(baseName(file)))?.[1];
  if (source === null || parts === undefined) return [];
  const text = source.text.replace(stringOrSkipped, (found, quote) => (quote ? found : found.replace(/\S/g, ' ')));
  return [...text.matchAll(parts)].flatMap(({ 0: region, index: offset }) =>
    [...region.matchAll(setting)].flatMap(({ 0: found, 1: flag, 2: tag, 3: name, index }) => {
      const key = flag ?? tag ?? name ?? '';
      // `python -m pytest` chooses no tests.
      if (key === '-m' && /python\S*[\s"']*$/.test(region.slice(0, index))) return [];
      const [way = 'leaves-out', about = 'tests'] =
        keys.find(([, , pattern]) => new RegExp(`^(?:--)?(?:${pattern})$`).test(key)) ?? [];
      const isOfCode = /cover|nyc|c8|jacoco/.test(baseName(file) + enclosing(region.slice(0, index)));
      const from = index + found.length;
      return valuesAt(region.slice(from), flag !== undefined, tag).map(({ value, at }) => ({
        key,
        value: value.replace(/^!/, '').trimEnd(),
        line: source.lineAt(offset + from + at),
        way: value.startsWith('!') ? 'leaves-out' : way,
        about: about ?? (isOfCode ? 'code' : 'tests'),
      }));
    }),
  );
}

/** The text before a place, without the blocks that have been closed. */
function enclosing(before: string): string {
  const open = before.replace(/[\w"']*\s*:?\s*\{[^{}]*\}/g, '');
  return open === before ? before : enclosing(open);
}

/** A word after a flag, an element's texts, a list in brackets, or the rest of a line with the deeper lines below it. */
function valuesAt(rest: string, isFlag: boolean, tag: string | undefined): { value: string; at: number }[] {
  const found = (extent: string | undefined, item: RegExp): { value: string; at: number }[] =>
    [...(extent ?? '').matchAll(item)].map((one) => ({ value: one[2] ?? one[0], at: one.index }));
  if (tag !== undefined) return found(rest.slice(0, rest.indexOf(`</${tag}>`)), /(?<=^|>)(\s*)([^<>\s][^<>]*)/g);
  if (isFlag) return found(/^["',\s]*?(?:\\?["'].+?["']|[^\s"']+)/.exec(rest)?.[0], /(^["',\s\\]*)(.+?)\\?["']?$/g);
  const list = /^\s*\[(?:(["'`]).*?\1|[^\]])*\]/.exec(rest)?.[0];
  const extent = list ?? /^.*(?:\r?\n[ \t]+(?![\w"'-]+\s*[:=])[^\s}\]].*)*/.exec(rest)?.[0];
  if (/^\s+- /.test(rest)) return found(extent, /- +(["']?)(.*?)\1\s*$/gm);
  return /["'`]/.test(extent ?? '') ? found(extent, /(["'`])(.*?)\1/g) : found(extent, /[^\s,[\]-][^\r\n,\]]*/g);
}
