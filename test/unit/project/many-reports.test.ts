import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Project } from '../../../server/src/workspace/project';
import { junit, lcov } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

afterEach(() => vi.unstubAllEnvs());

const result = (name: string, body = '') =>
  `<testsuite name="app.${name}"><testcase classname="app.${name}" name="adds">${body}</testcase></testsuite>`;
const testClass = (name: string) => `package app;\nclass ${name} { @Disabled @Test void adds() {} }\n`;

const start = {
  'package.json': '{}',
  'pom.xml': '',
  'src/a.ts': 'a();\n',
  'src/c.ts': 'c();\n',
  'test/a.test.ts': "it.skip('sums', () => {});\n",
  'src/test/java/app/KeptTest.java': testClass('KeptTest'),
  'coverage/lcov.info': lcov({ 'src/a.ts': [0], 'src/b.ts': [0], 'src/c.ts': [0] }),
  'reports/junit.xml': junit('test/a.test.ts', { sums: 'skipped' }),
  'reports/junit-titles.xml': junit('totals', { 'rounds down': 'skipped' }),
  'target/surefire-reports/TEST-app.KeptTest.xml': result('KeptTest', '<skipped/>'),
  'target/surefire-reports/TEST-app.LateTest.xml': result('LateTest', '<skipped/>'),
};

async function findings(project: Project) {
  await project.refresh();
  return (await project.verdict()).findings.map(({ kind, file, message }) => `${kind} ${file}: ${message}`);
}

test('a file that no report asked about leaves every report placed, and every other file judged', async () => {
  const folder = scratch(start);
  const project = new Project(folder);
  const kept = async () => {
    await findings(project);
    const analysis = await project.analysis();
    const skips = [...analysis.placement.testReports.values()].map(({ skips }) => skips);
    const judged = ['src/a.ts', 'src/test/java/app/KeptTest.java'].map((file) => analysis.file(file));
    return [...analysis.placement.placed.values(), ...skips, ...(await Promise.all(judged))];
  };
  const before = await kept();
  write(folder, { 'docs/notes.md': '' });
  expect((await kept()).map((part, at) => part === before[at])).toEqual(Array(11).fill(true));
});

test.each([
  ['a file that a report names', { 'src/b.ts': 'b();\n' }],
  ['the class of a result file', { 'src/test/java/app/LateTest.java': testClass('LateTest') }],
  ['a test that is found by its title', { 'test/b.test.ts': "describe('totals', () => it.skip('rounds down'));\n" }],
])('%s is seen to come and to go, as by a fresh check', async (_, files) => {
  const folder = scratch(start);
  const project = new Project(folder);
  const without = await findings(project);
  write(folder, files);
  const served = await findings(project);
  expect(served).not.toEqual(without);
  expect(served).toEqual(await findings(new Project(folder)));
  for (const file of Object.keys(files)) rmSync(join(folder, file));
  expect(await findings(project)).toEqual(without);
});

test('the snapshots of many result files take two files of the cache, and outlast an edit', async () => {
  const cache = scratch();
  vi.stubEnv('UNPROVEN_CACHE_DIR', cache);
  const names = Array.from({ length: 30 }, (_, index) => `C${index}Test`);
  const files = names.flatMap((name) => [
    [`src/test/java/app/${name}.java`, testClass(name)],
    [`target/surefire-reports/TEST-app.${name}.xml`, result(name, '<skipped/>')],
  ]);
  const folder = scratch({ 'pom.xml': '', ...Object.fromEntries(files) });
  await findings(new Project(folder));
  expect(readdirSync(cache, { recursive: true }).filter((name) => /-(?:index|pack)-/.test(String(name)))).toHaveLength(
    2,
  );
  write(folder, { 'src/test/java/app/C7Test.java': `\n\n${testClass('C7Test')}` });
  const project = new Project(folder);
  await project.refresh();
  const { findings: moved } = await (await project.analysis()).file('src/test/java/app/C7Test.java');
  expect(moved.map(({ span, outdated }) => [span.start.line, outdated])).toEqual([[4, false]]);
});
