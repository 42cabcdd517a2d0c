// Workspaces that have many small reports, or a long reviewed list, where the others have one large report.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileName } from './generate.mjs';

const hour = 3600;

export function write(folder, file, text, secondsAgo = 3 * hour) {
  const path = join(folder, file);
  const time = Date.now() / 1000 - secondsAgo;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  utimesSync(path, time, time);
}

export const testClass = (index) => [
  `src/test/java/app/C${index}Test.java`,
  `package app;\nclass C${index}Test { @Test void adds() {} }\n`,
];

export const resultFile = (index) => [
  `target/surefire-reports/TEST-app.C${index}Test.xml`,
  `<testsuite name="app.C${index}Test"><testcase classname="app.C${index}Test" name="adds"/></testsuite>`,
];

/** A Maven project with one result file for each class, whose times are spread evenly over `span` seconds. */
export function resultsWorkspace(folder, count, span) {
  for (const file of ['unproven.toml', 'pom.xml']) write(folder, file, '');
  for (let index = 0; index < count; index++) {
    write(folder, ...testClass(index));
    write(folder, ...resultFile(index), (span * index) / count);
  }
}

const shardLines = 20;

/** Each shard names every file, as a runner's does, and has run one line of it. */
export function shardFile(shard, files) {
  const lines = Array.from({ length: shardLines }, (_, at) => `DA:${at + 1},${Number(at === shard % 16)}\n`).join('');
  const sections = Array.from({ length: files }, (_, index) => `SF:${fileName(index)}\n${lines}end_of_record\n`);
  return [`coverage/${shard}/lcov.info`, sections.join('')];
}

export function shardsWorkspace(folder, shards, files) {
  write(folder, 'package.json', '{}\n');
  const code = Array.from({ length: shardLines }, (_, at) => `step${at}();\n`).join('');
  for (let index = 0; index < files; index++) write(folder, fileName(index), code);
  for (let shard = 0; shard < shards; shard++) write(folder, ...shardFile(shard, files), 60);
}

/** The same in git, with every source file edited since the shards were written. */
export function editedShardsWorkspace(folder, shards, files) {
  shardsWorkspace(folder, shards, files);
  write(folder, '.gitignore', 'coverage\n');
  const date = new Date(Date.now() - 2 * hour * 1000).toISOString();
  const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const author = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [
    ['init', '-q'],
    ['add', '.'],
    [...author, 'commit', '-qm', 'Start'],
  ])
    execFileSync('git', args, { cwd: folder, env });
  for (let index = 0; index < files; index++) appendFileSync(join(folder, fileName(index)), 'more();\n');
}

const findingsAFile = 20;
const each = (make) => Array.from({ length: findingsAFile }, (_, at) => make(at));

/** Skipped tests and survivors, with no review of any. */
export function findingsWorkspace(folder, skips, survivors) {
  write(folder, 'package.json', '{}\n');
  const files = {};
  for (let index = 0; index < survivors / findingsAFile; index++) {
    const tests = each((at) => `it.skip('module ${index} step ${at} adjusts the total', () => {});\n`);
    if (index < skips / findingsAFile) write(folder, `test/module${index}.test.ts`, tests.join(''));
    const source = each((at) => `export function step${at}(total: number) {\n  return total > 50;\n}\n`).join('');
    write(folder, fileName(index), source);
    const mutants = each((at) => ({
      id: `${index}-${at}`,
      mutatorName: 'EqualityOperator',
      replacement: 'total >= 50',
      status: 'Survived',
      location: { start: { line: 3 * at + 2, column: 10 }, end: { line: 3 * at + 2, column: 20 } },
    }));
    files[fileName(index)] = { language: 'typescript', source, mutants };
  }
  const report = { schemaVersion: '1.0', thresholds: {}, framework: { name: 'StrykerJS' }, files };
  write(folder, 'reports/mutation/mutation.json', JSON.stringify(report), 60);
}
