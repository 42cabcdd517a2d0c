import { describe, expect, test } from 'vitest';
import { removedFaults } from '../../../server/src/analysis/weakening/faults';
import { narrowedTools } from '../../../server/src/analysis/weakening/narrowed-tools';
import { untestedGuardedFiles } from '../../../server/src/analysis/weakening/untested-guards';
import { SourceText } from '../../../server/src/base/source-text';

const sources =
  `src/fee.ts src/tax.ts src/job.py src/generated.ts src/fee.test.ts lib/deep/rate.ts lib/$id.ts .tools/a.ts
  jvm/Fee.java web/package.json web/src/page.ts test/a.test.ts test/b.test.ts test/data.txt`.split(/\s+/);
const textOf = (text) => (typeof text === 'string' ? new SourceText(text) : null);

/** A change made by hand. Each edit is a file, its text before and today, and its former name if that differs. */
function changeOf(edits, unchanged = {}, configuredFolders = []) {
  const changed = edits.map(([file, before, today, formerly = before === null ? null : file]) => ({
    file,
    formerly,
    before: textOf(before),
    today: textOf(today),
  }));
  const texts = { ...unchanged, ...Object.fromEntries(edits.map(([file, , today]) => [file, today])) };
  return {
    changed,
    byName: new Map(changed.map((one) => [one.file, one])),
    files: { inScope: () => sources, has: (file) => sources.includes(file), text: (file) => textOf(texts[file]) },
    textBefore: () => null,
    policy: { excludes: (file) => file.includes('generated') },
    basePolicy: { configuredFolders },
  };
}

const listed = ({ weakenings }) => weakenings.map(({ span, what }) => `${span?.start.line} ${what}`);

describe("a tool's settings", () => {
  const found = (...edits) => listed(narrowedTools(changeOf(edits), []));
  const leaves = (value, key = 'omit', line = 1) =>
    `${line} leaves more out of the reports, with \`${value}\` under \`${key}\``;
  const takes = (file, key = 'mutate', line = 1) => `${line} takes ${file} out of \`${key}\``;

  test.each([
    'src',
    'src/',
    'src/*',
    'web/*',
    'src/*.ts',
    'tax',
    'deep/rate.ts',
    '/rate.ts',
    '*/src/tax.ts',
    '*/rate.ts',
    './src/tax.ts',
    '<rootDir>/src',
    'src/tax.ts:1-20',
    'Fee.class',
    'Fee.java',
    String.raw`tax\\.ts$`,
    'lib/$id.ts',
  ])('leave code out with %s', (value) => {
    expect(found(['.coveragerc', '', `omit = ["${value}"]`])).toEqual([leaves(value)]);
  });

  test.each([
    ...['dist', 'test', 'src/generated.ts', '../tools', 'deep/*/rate.ts', 'src/<rootDir>/tax.ts', 'tax.class.ts'].map(
      (one) => `omit = ${one}`,
    ),
    '--ignore=src/tax.ts',
    'ignore = data.txt',
    'ignore-glob = dist',
    'exclude = dist',
    'excludes = dist',
    'testPathIgnorePatterns = dist',
  ])('leave nothing out with %s', (text) => {
    expect(found(['pytest.ini', '', text])).toEqual([]);
  });

  test.each([
    ['tests are left out', '', '--ignore=test', leaves('test', '--ignore')],
    ['a pattern is not for files', 'exclude_re = a', 'exclude_re = a, b', leaves('b', 'exclude_re')],
    ['a name is negated', '', 'only_mutate = !gone', leaves('gone', 'only_mutate')],
    ['a file was left out already', 'omit = src, lib', 'omit = tax'],
    ['a pattern grows', 'omit = tax', 'omit = src', leaves('src')],
    ['a taken file is left out', 'source = src', 'source = src\nomit = tax', leaves('tax', 'omit', 2)],
    ['a list grows', 'mutate = fee', 'mutate = fee, tax'],
    ['a list shrinks', 'x = 1\nmutate = fee, rate', 'x = 1\nmutate = fee', takes('lib/deep/rate.ts', 'mutate', 2)],
    ['a line goes', 'mutate =\n  fee\n  tax', 'mutate =\n  fee', takes('src/tax.ts', 'mutate', 2)],
    [
      'both happen',
      'mutate = fee, tax',
      'mutate =\n  fee\n  !tax',
      leaves('tax', 'mutate', 3),
      takes('src/tax.ts', 'mutate', 2),
    ],
    ['one of two keys shrinks', 'mutate = fee, tax\nsource = tax', 'mutate = fee\nsource = tax', takes('src/tax.ts')],
    [
      'tests go and code stays',
      'include: [test]\ncoverage: { include: [src] }',
      'include: [a.test.ts]\ncoverage: { include: [src] }',
      takes('test/b.test.ts', 'include'),
    ],
    ['a first list omits a neighbour', '', 'mutate = fee', takes('src/tax.ts')],
    ['a first list has all its neighbours', '', 'mutate = fee, tax'],
    ['a pattern only gets other quotes', String.raw`exclude_also = ": \\.{3}"`, String.raw`exclude_also = ': \.{3}'`],
    ['a pattern loses a backslash', String.raw`exclude_re = a\.`, 'exclude_re = a.', leaves('a.', 'exclude_re')],
    ['an escaped dot is no wildcard', '', String.raw`exclude-files = "(f|t)\\.x"`],
    [
      'an escaped dot is a dot',
      '',
      String.raw`exclude-files = "(x)\\.ts"`,
      leaves(String.raw`(x)\\.ts`, 'exclude-files'),
    ],
    ['a package becomes one module', 'source = src', 'source = src.fee', takes('src/tax.ts', 'source')],
    ['a folder is spelled as a module', 'source = lib/deep', 'source = lib.deep'],
    [
      'the code is narrowed beside a mapping of paths',
      '[run]\nsource = src\n[paths]\nsource = src',
      '[run]\nsource = fee\n[paths]\nsource = src',
      takes('src/tax.ts', 'source', 2),
    ],
    [
      'a regular expression matches a file',
      '',
      'exclude-files:\n  - "(fee|tax)[.]ts$"\n  - "(dist|out)/"\n  - "(?!x)"',
      leaves('(fee|tax)[.]ts$', 'exclude-files', 2),
    ],
    [
      'a bare item joins quoted ones',
      'exclude-files:\n  - "fee"',
      'exclude-files:\n  - "fee"\n  - tax',
      leaves('tax', 'exclude-files', 3),
    ],
    ['the file is new', null, 'mutate = fee'],
    ['the file is deleted', 'mutate = fee', null],
  ])('when %s', (_, before, today, ...expected) => {
    expect(found(['pytest.ini', before, today])).toEqual(expected);
  });

  const gremlins = (mutator, enabled) => `mutants:\n  ${mutator}:\n    enabled: ${enabled}\n`;
  test.each([
    ['a usual one is switched off', '', gremlins('conditionals-boundary', false), 'conditionals-boundary', 3],
    ['a chosen one is switched off', gremlins('invert-logical', true), 'mutants: {}', 'invert-logical', 1],
    ['a first file spells out the default', null, gremlins('invert-logical', false)],
    ['one is switched on', gremlins('arithmetic-base', false), gremlins('arithmetic-base', true)],
  ])("of Gremlins' mutators, %s", (_, before, today, lost, line) => {
    expect(found(['.gremlins.yaml', before, today])).toEqual(lost ? [leaves(lost, 'mutants', line)] : []);
  });

  test('give one finding for a nested element', () => {
    const plugin =
      '<artifactId>jacoco-maven-plugin</artifactId><excludes><exclude>Fee.class</exclude></excludes></plugin>';
    expect(found(['pom.xml', '', plugin])).toEqual([leaves('Fee.class', 'exclude')]);
  });

  test('apply to their own folder', () => {
    expect(found(['web/.nycrc', '', 'omit = tax, rate, src/page.ts'])).toEqual([leaves('src/page.ts')]);
  });

  test('may move to another file, but not from a file that no tool reads any more', () => {
    const added = ['.coveragerc', null, 'omit = tax'];
    expect(found(['.nycrc', 'omit = tax', null], added)).toEqual([]);
    expect(found(['old.js', 'omit = tax', 'omit = tax', '.nycrc'], added)).toEqual([leaves('tax')]);
  });

  test('were read as their former name says', () => {
    const edit = ['.coveragerc', '[other]\nomit = tax\nsource = lib', 'omit = tax\nsource = fee', 'setup.cfg'];
    expect(found(edit)).toEqual([leaves('tax'), takes('src/tax.ts', 'source', 2)]);
  });

  test('are not reported again where a review stands', () => {
    const change = changeOf([['.nycrc', '', 'omit = tax\nomit = fee']]);
    const reviews = [
      { file: '.nycrc', line: 1 },
      { file: 'other', line: 2 },
    ];
    expect(listed(narrowedTools(change, reviews))).toEqual([leaves('fee', 'omit', 2)]);
  });
});

describe('a saved fault', () => {
  const list = (replace = '> 10', by = '< 10') =>
    `version = 1\n[[fault]]\nfile = "a.ts"\nreplace = "${replace}"\nwith = "${by}"\nreason = "Small orders are free"\n`;
  const removal = (file = 'faults.toml', before = list()) => [file, before, 'version = 1\n'];
  const code = { 'a.ts': 'total > 10' };

  test.each([
    ['is removed', [removal()], code, true],
    ['stays', [['faults.toml', list(), `${list()}\n`]], code, false],
    ['moves to another list', [removal(), ['web/faults.toml', null, list()]], code, false],
    ['moves to a file that is no list', [removal(), ['old.toml', null, list()]], code, true],
    ['gets another replacement', [['faults.toml', list(), list('> 10', '> 11')]], code, true],
    ['gets another original', [['faults.toml', list(), list('10')]], code, true],
    ['goes with its code', [removal()], { 'a.ts': 'total > 5' }, false],
    ['goes with its file', [removal()], {}, false],
    ['goes while its file is renamed', [removal(), ['b.ts', '> 10', '> 10', 'a.ts']], {}, true],
    ['spans Windows line ends', [removal('faults.toml', list('a\\nb'))], { 'a.ts': 'a\r\nb' }, true],
    ['is in a nested project', [removal('web/app/test/faults.toml')], { 'web/app/a.ts': '> 10' }, true],
  ])('that %s', (_, edits, unchanged, weakens) => {
    const { weakenings } = removedFaults(changeOf(edits, unchanged, ['web/app', 'web', 'www']));
    expect(weakenings.map(({ what }) => what)).toEqual(
      weakens ? ['removes the saved fault "Small orders are free"'] : [],
    );
  });
});

describe('guarded files lack a mutation result', () => {
  const testOf = (word, file = 'test/a.test.ts') => ({ changed: { file }, words: [word] });
  const deleted = [testOf('a')];
  const all = ['lib/deep/rate.ts', 'src/fee.ts', 'src/tax.ts'];
  const result = (mutants, stored = false, file = 'src/fee.ts') => ({ files: [{ file, mutants, stored }] });

  /** `lines` changed in src/fee.ts, whose functions are on lines 2 to 3 and on line 5. */
  function untested({ evidence = {}, deleted = [], pairs = [], lines = [], text = 'a\nb\nc\nd\ne\n' }) {
    const functions = [{ range: { start: 2, end: 5 } }, { range: { start: 8, end: 9 } }];
    const baseline = { guards: (file) => !/\$|^\./.test(file) };
    const change = {
      ...changeOf([['src/fee.ts', '', text]], { 'src/tax.ts': text }),
      evidence: { baseline, runs: null, files: [], ...evidence },
      syntax: { outline: async (_file, _text, depth) => ({ functions: depth === 'digests' ? functions : [] }) },
    };
    const among = async (files) => new Map(files.map((file) => [file, { lines: new Set(lines) }]));
    return untestedGuardedFiles(change, { commit: 'base', among }, { deleted, today: new Map(pairs) });
  }

  test.each([
    ['a test of their package and language is deleted', { deleted }, all],
    ['a test of another package is deleted', { deleted: [testOf('a', 'web/a.test.ts')] }, ['web/src/page.ts']],
    ['a test is edited', { pairs: [[testOf('b'), testOf('a')]] }, all],
    [
      'tests are kept or new',
      {
        pairs: [
          [testOf('a'), testOf('a')],
          [testOf('b'), undefined],
        ],
      },
      [],
    ],
    ['there is no baseline', { deleted, evidence: { baseline: null } }, []],
    ['the change is proved', { deleted, evidence: { runs: { provedSince: ['base'] } } }, []],
    ['another change is proved', { deleted, evidence: { runs: { provedSince: ['other'] } } }, all],
    ['one has mutants', { deleted, lines: [2], evidence: result([{}]) }, []],
    ['one has a stored result', { deleted, evidence: result([], true) }, []],
    ['one has only coverage', { deleted, evidence: result([]) }, all],
    ["a function's first line changes", { lines: [1, 2] }, ['src/fee.ts']],
    ["a function's last line changes", { lines: [3] }, ['src/fee.ts']],
    ['lines outside functions change', { lines: [1, 4] }, []],
    ['the file cannot be read', { lines: [2], text: null }, []],
  ])('or not, when %s', async (_, situation, expected) => {
    expect(await untested(situation)).toEqual(expected);
  });
});
