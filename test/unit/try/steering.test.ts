import { expect, test } from 'vitest';
import type { ReportedTest } from '../../../server/src/model/facts';
import type { Step } from '../../../server/src/model/run';
import { narrows, type Selection, steered } from '../../../server/src/toolchains/steering';

const usual = new Map([
  ['go test', 'go test -json ./...'],
  ['cargo test', 'cargo test --workspace -- --show-output'],
]);

function stepOf(tool: string): Step {
  return { tool, folder: '', kinds: ['tests'], commands: [{ words: (usual.get(tool) ?? tool).split(' ') }] };
}

/** The command as one line, with brackets around a word that holds a space. */
function lineOf(tool: string, selection: Selection) {
  const [{ words }] = steered(stepOf(tool), selection).commands;
  return words.map((word) => (word.includes(' ') ? `[${word}]` : word)).join(' ');
}

const one = (name: string, group: string | null = null, more: Partial<ReportedTest> = {}) =>
  ({ name, group, titles: null, path: null, ...more }) as ReportedTest;
const go = 'go test -count=1 -vet=off -json';
const pytest = 'pytest --continue-on-collection-errors --maxfail=0';

test.for<[string, Selection, string]>([
  ['go test', 'all', `${go} ./...`],
  ['go test', 'loading', 'go test -run=^$ -count=1 -vet=off -json ./...'],
  ['go test', { files: ['a/x_test.go', 'a/y_test.go', 'z_test.go'] }, `${go} ./a ./`],
  [
    'go test',
    { tests: [one('TestA/b#01', 'm/a'), one('TestA/c', 'm/a'), one('TestB', 'm/b')] },
    `${go} -run=^(TestA|TestB)$ m/a m/b`,
  ],
  ['pytest', 'loading', pytest],
  ['pytest', { files: ['-x.py'] }, `${pytest} ./-x.py`],
  ['pytest', { tests: [one('test_a[1 or 2]'), one('test_a[3]'), one('test_b')] }, `${pytest} -k [test_a or test_b]`],
  ['pytest', { tests: [one('test_a'), one('a (lint) check')] }, pytest],
])('%s for %j is `%s`', ([tool, selection, expected]) => {
  expect(lineOf(tool, selection)).toBe(expected);
});

const library = one('tests::fare', 'Running unittests src/lib.rs (target/debug/deps/tariff-1)');
const example = one('src/zone.rs - zone::surcharge (line 3)', 'Doc-tests tariff');
const inFile = (file: string) => one('weekend', `Running ${file} (target/debug/deps/gate-1)`);

test.for([
  [[library, library], '--lib ', 'tests::fare'],
  [[library, inFile('tests/gate.rs')], '--lib --test=gate ', 'tests::fare weekend'],
  [[inFile('tests/end-to-end/main.rs')], '--test=end-to-end ', 'weekend'],
  [[example], '--doc ', 'src/zone.rs'],
  // Cargo refuses `--doc` beside another target.
  [[library, example], '', 'tests::fare src/zone.rs'],
  [[library, inFile('unittests src/main.rs')], '', 'tests::fare weekend'],
  [[one('weekend')], '', 'weekend'],
] as const)('for %j Cargo builds the targets %j', ([tests, targets, names]) => {
  expect(lineOf('cargo test', { tests })).toBe(`cargo test ${targets}--workspace -- --show-output ${names}`);
});

const files = (length: number) => ({ files: Array.from({ length }, (_, at) => `p${at}/a_test.go`) });

test.for<[string, Step, Selection, boolean]>([
  ['fifty files', stepOf('go test'), files(50), true],
  ['more than fit a command', stepOf('go test'), files(51), false],
  ['no files', stepOf('go test'), files(0), false],
  ['no tests', stepOf('pytest'), { tests: [] }, false],
  ['files, which Cargo cannot choose', stepOf('cargo test'), files(1), false],
  ['a runner that cannot be steered', stepOf('mocha'), files(1), false],
  ['a program that is named like a property', stepOf('constructor'), files(1), false],
  ['a command that is not known to run tests', { ...stepOf('pytest'), kinds: [] }, files(1), false],
])('whether a run is narrowed for %s', ([, step, selection, expected]) => {
  expect(narrows(step, selection)).toBe(expected);
});

test.for<[Selection, object | undefined]>([
  ['all', undefined],
  ['loading', { files: [], names: null, bail: true }],
  [{ files: ['web/[id].test.ts'] }, { files: ['[id].test.ts'], names: null, bail: false }],
  [
    {
      tests: [one('cart > costs $5', 'a.test.ts'), one('cart a|b', null, { titles: ['cart', 'a|b'], path: 't/b.js' })],
    },
    { files: ['a.test.ts', 'b.js'], names: String.raw`(costs \$5|a\|b)`, bail: false },
  ],
])("a package's script stays whole for %j, and the observer is told which tests", ([selection, only]) => {
  const step = { ...stepOf('npm test'), observation: { of: ['node'] } };
  expect(steered(step, selection)).toEqual({ ...step, observation: { of: ['node'], only } });
});
