import { expect, test } from 'vitest';
import type { Step } from '../../../server/src/model/run';
import { narrows, type Selection, steered } from '../../../server/src/toolchains/steering';

const usual = new Map([
  ['go test', 'go test -json ./...'],
  ['cargo test', 'cargo test --no-fail-fast -- --show-output'],
  ['Maven', 'mvn test'],
  ['Gradle', 'gradle test'],
]);

function stepOf(tool: string): Step {
  return { tool, folder: '', kinds: ['tests'], commands: [{ words: (usual.get(tool) ?? tool).split(' ') }] };
}

const one = (file: string, ...titles: string[]) => ({ file, titles });
const go = 'go test -count=1 -vet=off -json';
const lenient = '-Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false';

test.for<[string, Selection, string]>([
  ['go test', {}, `${go} ./...`],
  ['go test', { tests: [], bail: true }, 'go test -run=^$ -count=1 -vet=off -failfast -json ./...'],
  ['go test', { tests: [one('a/x_test.go'), one('a/y_test.go'), one('z_test.go')] }, `${go} ./a ./`],
  [
    'go test',
    { tests: [one('a/x_test.go', 'TestA', 'b'), one('b/x_test.go', 'TestB')] },
    `${go} -run=^(TestA|TestB)$ ./a ./b`,
  ],
  ['cargo test', { tests: [], bail: true }, 'cargo test --no-run -- --show-output'],
  [
    'cargo test',
    { tests: [one('src/lib.rs', 'tests', 'fare')], bail: true },
    'cargo test --lib -- --show-output tests::fare',
  ],
  [
    'cargo test',
    { tests: [one('tests/end-to-end/main.rs')] },
    'cargo test --test=end-to-end --no-fail-fast -- --show-output',
  ],
  [
    'cargo test',
    { tests: [one('src/zone.rs', 'a'), one('benches/b.rs', 'b')], bail: true },
    'cargo test -- --show-output a b',
  ],
  [
    'Maven',
    { tests: [one('FeeTest.java', 'FeeTest', 'Big', 'caps'), one('TaxTest.java')] },
    `mvn test -Dtest=FeeTest$Big#caps,TaxTest* ${lenient}`,
  ],
  // A filter would bring in a test that the build leaves to another plug-in.
  ['Maven', { tests: [one('FeeIT.java')] }, 'mvn test'],
  [
    'Gradle',
    { tests: [one('FeeTest.java', 'FeeTest', 'caps')], bail: true },
    'gradle test --fail-fast --tests=*FeeTest.caps',
  ],
])('%s for %j is `%s`', ([tool, selection, expected]) => {
  expect(steered(stepOf(tool), selection).commands[0].words.join(' ')).toBe(expected);
});

const files = (length: number) => Array.from({ length }, (_, at) => one(`p${at}/a_test.go`));

test.for<[string, Step, number, boolean]>([
  ['sixty files', stepOf('go test'), 60, true],
  ['more than fit a command', stepOf('go test'), 61, false],
  ['a runner that cannot be steered', stepOf('mocha'), 1, false],
  ['a program that is named like a property', stepOf('constructor'), 1, false],
  ['a command that is not known to run tests', { ...stepOf('go test'), kinds: [] }, 1, false],
])('whether a run is narrowed for %s', ([, step, length, expected]) => {
  expect(narrows(step, files(length))).toBe(expected);
});

test("a package's script stays whole, and the observer is told which tests", () => {
  const [step, only] = [
    { ...stepOf('npm test'), observation: { of: ['node'] } },
    [one('web/[id].test.ts', 'costs $5')],
  ];
  expect(steered(step, { tests: only })).toEqual({ ...step, observation: { of: ['node'], only, bail: false } });
});
