// Reports of generated projects, in each format.
import { goModule, type Language, type Unit } from './sources';

/** `bad` is a missed line, a survivor or a failed test. `idle` is a missed line, an unreached mutant or a skip. */
export type News = 'good' | 'bad' | 'idle';
export type Kind = 'coverage' | 'mutation' | 'tests';

/** What a report says of each statement or test of a unit. */
export interface Told {
  readonly unit: Unit;
  readonly news: readonly News[];
}

interface Format {
  readonly kind: Kind;
  readonly language: Language;
  readonly name: string;
  write(told: readonly Told[]): string;
}

export const formats = {
  lcov: { kind: 'coverage', language: 'ts', name: 'lcov.info', write: lcov },
  cobertura: { kind: 'coverage', language: 'py', name: 'coverage.xml', write: cobertura },
  'go-profile': { kind: 'coverage', language: 'go', name: 'coverage.out', write: goProfile },
  'vitest-junit': { kind: 'tests', language: 'ts', name: 'junit.xml', write: (told) => junit(told, (path) => path) },
  'pytest-junit': { kind: 'tests', language: 'py', name: 'junit.xml', write: (told) => junit(told, pythonModule) },
  'go-test': { kind: 'tests', language: 'go', name: 'go-test.json', write: goTest },
  stryker: { kind: 'mutation', language: 'ts', name: 'mutation.json', write: stryker },
  gremlins: { kind: 'mutation', language: 'go', name: 'gremlins.json', write: gremlins },
} satisfies Record<string, Format>;
export type FormatName = keyof typeof formats;

/** Each statement's line, the column of its `>`, and its news. */
function statements({ unit, news }: Told) {
  const lines = unit.text.split('\n');
  return news.map((said, item) => {
    const line = unit.firstLine + item;
    const code = lines[line - 1] ?? '';
    return { said, item, line, column: code.lastIndexOf('>') + 1, width: code.length, hits: Number(said === 'good') };
  });
}

function lcov(told: readonly Told[]) {
  const section = (one: Told) => [
    `SF:${one.unit.path}`,
    ...statements(one).map(({ line, hits }) => `DA:${line},${hits}`),
    'end_of_record\n',
  ];
  return told.map((one) => section(one).join('\n')).join('');
}

function cobertura(told: readonly Told[]) {
  const classes = told.map((one) => {
    const lines = statements(one).map(({ line, hits }) => `<line number="${line}" hits="${hits}"/>`);
    return `<class name="c" filename="${one.unit.path}"><lines>${lines.join('')}</lines></class>`;
  });
  return `<coverage line-rate="0"><packages><package name="p"><classes>${classes.join('')}</classes></package></packages></coverage>`;
}

function goProfile(told: readonly Told[]) {
  const blocks = told.flatMap((one) =>
    statements(one).map(
      ({ line, width, hits }) => `${importPath(one.unit.path)}:${line}.24,${line}.${width + 1} 1 ${hits}\n`,
    ),
  );
  return `mode: set\n${blocks.join('')}`;
}

function junit(told: readonly Told[], className: (path: string) => string) {
  const bodies = { good: '', bad: '<failure message="no"/>', idle: '<skipped message="not today"/>' };
  const suites = told.map(({ unit, news }) => {
    const name = className(unit.testPath);
    // vitest names the file with `addFileAttribute`.
    const file = name === unit.testPath ? ` file="${name}"` : '';
    const cases = news.map(
      (said, item) => `<testcase classname="${name}"${file} name="${unit.testNames[item]}">${bodies[said]}</testcase>`,
    );
    return `<testsuite name="${name === unit.testPath ? name : 'pytest'}">${cases.join('')}</testsuite>`;
  });
  return `<testsuites>${suites.join('')}</testsuites>\n`;
}

function goTest(told: readonly Told[]) {
  const actions = { good: 'pass', bad: 'fail', idle: 'skip' };
  const events = told.flatMap(({ unit, news }) =>
    [
      { Action: 'start' },
      ...news.flatMap((said, item) => ['run', actions[said]].map((Action) => ({ Action, Test: unit.testNames[item] }))),
      { Action: news.includes('bad') ? 'fail' : 'pass' },
    ].map((event) => `${JSON.stringify({ ...event, Package: importPath(unit.folder) })}\n`),
  );
  return events.join('');
}

function stryker(told: readonly Told[]) {
  const statuses = { good: 'Killed', bad: 'Survived', idle: 'NoCoverage' };
  const files = told.map((one, index) => {
    const mutants = statements(one).map(({ said, item, line, column }) => ({
      id: `${index}${item}`,
      mutatorName: 'EqualityOperator',
      replacement: `n >= ${item}`,
      status: statuses[said],
      location: { start: { line, column: column - 2 }, end: { line, column: column + 3 } },
    }));
    return [one.unit.path, { language: 'typescript', source: one.unit.text, mutants }];
  });
  const about = { schemaVersion: '1.0', thresholds: { high: 80, low: 60 }, framework: { name: 'StrykerJS' } };
  return JSON.stringify({ files: Object.fromEntries(files), ...about });
}

function gremlins(told: readonly Told[]) {
  const statuses = { good: 'KILLED', bad: 'LIVED', idle: 'NOT COVERED' };
  const files = told.map((one) => ({
    file_name: one.unit.path,
    mutations: statements(one).map(({ said, line, column }) => ({
      type: 'CONDITIONALS_BOUNDARY',
      status: statuses[said],
      line,
      column,
    })),
  }));
  return JSON.stringify({ go_module: goModule, files });
}

/** Outside a module, Go names a package by `_` and its folder. */
function importPath(path: string) {
  return path.startsWith('/') ? `_${path}` : `${goModule}/${path}`;
}

function pythonModule(path: string) {
  return path.replace(/^\/|\.py$/g, '').replaceAll('/', '.');
}
