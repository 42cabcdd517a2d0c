import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, it, vi } from 'vitest';
import { Project } from '../../../server/src/workspace/project';
import { judged } from '../../support/cli';
import { lcov, lines } from '../../support/made-reports';
import { scratch } from '../../support/scratch';

// Permissions do not stop root, so the file system is made to refuse these paths.
const denied = vi.hoisted(() => new Set<string>());
vi.mock('node:fs', async (original) => {
  const fs = await original<typeof import('node:fs')>();
  const { getSystemErrorMap } = await import('node:util');
  const [errno] = [...getSystemErrorMap()].find(([, [code]]) => code === 'EACCES')!;
  const guarded =
    (call) =>
    (path, ...rest) => {
      if (denied.has(path)) throw Object.assign(new Error('EACCES'), { code: 'EACCES', errno });
      return call(path, ...rest);
    };
  return { ...fs, readdirSync: guarded(fs.readdirSync), openSync: guarded(fs.openSync) };
});
afterEach(() => denied.clear());

function projectWithout(path: string, files: Record<string, string>) {
  const folder = scratch({ 'src/a.ts': lines(1), 'lcov.info': lcov({ 'src/a.ts': [1] }), ...files });
  denied.add(join(folder, path));
  return folder;
}

async function unlistable(folder: string, artifacts?: string[]) {
  const project = new Project(folder, { artifacts: artifacts?.map((path) => join(folder, path)) });
  await project.refresh();
  return project.files.unreadable().map(({ file, message }) => `${file}: ${message}`);
}

it.each([
  ['test/unit', { 'test/unit/test_a.py': '' }],
  ['coverage', { 'coverage/x': '', '.gitignore': 'coverage' }],
  ['reports/deep', { 'reports/deep/x': '' }],
  ['target', { 'target/x': '', 'Cargo.toml': '' }],
  ['target/surefire-reports', { 'target/surefire-reports/x': '', 'pom.xml': '' }],
  ['mutants.out', { 'mutants.out/x': '', '.gitignore': 'mutants.out' }],
])('names the folder %s when it cannot be listed, until `ignore` does', async (path, files) => {
  expect(await unlistable(projectWithout(path, files))).toEqual([
    expect.stringContaining(`${path}: This folder cannot be listed: permission denied.`),
  ]);
  expect(await unlistable(projectWithout(path, { ...files, 'unproven.toml': `ignore = ["${path}"]` }))).toEqual([]);
});

it('passes over an ignored folder that cannot be listed, unless reports are named in it', async () => {
  const files = { 'data/db/x': '', '.gitignore': 'data' };
  const named = [expect.stringMatching(/^data\/db: .*permission denied/)];
  expect(await unlistable(projectWithout('data/db', files))).toEqual([]);
  expect(await unlistable(projectWithout('data/db', files), ['data'])).toEqual(named);
  expect(
    await unlistable(projectWithout('data/db', { ...files, 'unproven.toml': 'artifacts = ["data/**/*.xml"]' })),
  ).toEqual(named);
});

it.each([
  'unproven.toml',
  'pkg/unproven.toml',
  '.testcoverage.yml',
  'scripts/coverage_floors.toml',
  'tests/skip-allowlist.toml',
  'pkg/equivalent-mutants.toml',
])('cannot judge when %s cannot be read', async (file) => {
  const { status, errors } = await judged(projectWithout(file, { 'pkg/unproven.toml': '', [file]: '' }));
  expect([status, errors]).toEqual([2, [expect.stringContaining(`${file}: It cannot be read: permission denied.`)]]);
});

it('says why a file has no text, and notices when it has again', async () => {
  const folder = projectWithout('src/a.ts', { 'big.go': '' });
  truncateSync(join(folder, 'big.go'), 65 * 2 ** 20);
  symlinkSync(join(scratch({ 'x.toml': '' }), 'x.toml'), join(folder, 'linked.toml'));
  const project = new Project(folder, { scanOnly: true });
  await project.refresh();
  expect(
    ['src/a.ts', 'big.go', 'linked.toml', 'gone.py', 'src'].map((file) => project.files.whyUnreadable(file)),
  ).toEqual([
    'permission denied',
    'it is larger than 64 MiB',
    'it is a link that leads out of the project',
    null,
    null,
  ]);
  denied.clear();
  await project.refresh();
  expect(project.files.whyUnreadable('src/a.ts')).toBeNull();
});
