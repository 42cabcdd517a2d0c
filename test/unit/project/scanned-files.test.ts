import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Project } from '../../../server/src/workspace/project';
import { commitAll, git, judged } from '../../support/cli';
import { scratch, write } from '../../support/scratch';

const skipped = {
  'a.test.js': "it.skip('a', () => {});\n",
  'test_a.py': 'import pytest\n@pytest.mark.skip\ndef test_a(): pass\n',
  'a_test.go': 'package a\nimport "testing"\nfunc TestA(t *testing.T) { t.Skip("no") }\n',
};
const js = skipped['a.test.js'];

async function scanned(folder: string) {
  return (await judged(folder, '--scan-only')).of('skip').map(({ file }) => file);
}

function tracked(files: Record<string, string>) {
  const folder = scratch(files);
  git(folder, ['init', '--quiet']);
  git(folder, ['add', '--force', '.']);
  return folder;
}

describe.each(Object.entries(skipped))('%s', (name, text) => {
  it('is scanned wherever git tracks it, but for dependencies and fixtures', async () => {
    const own = ['build', 'coverage', 'lib', 'mutants', 'reports', 'target'].map((at) => `${at}/unit/${name}`);
    const others = ['node_modules/x', 'lib/vendor', 'build/fixtures', 'env/lib'].map((at) => `${at}/${name}`);
    const folder = tracked({
      ...Object.fromEntries([...own, ...others].map((file) => [file, text])),
      'package.json': '{}',
      'Cargo.toml': '',
      'env/pyvenv.cfg': '',
      '.gitignore': 'lib\ncoverage\nreports\nmutants\n',
    });
    write(folder, { [`lib/untracked/${name}`]: text, [`target/untracked/${name}`]: text });
    expect(await scanned(folder)).toEqual(own);
  });

  it.each([
    ['target', 'Cargo.toml', 'package.json'],
    ['target', 'pom.xml', 'go.mod'],
    ['build', 'build.gradle.kts', 'Cargo.toml'],
    ['build', 'pyproject.toml', 'go.mod'],
  ])('without git, lies in a build tree when %s is beside %s, and not beside %s', async (tree, builder, other) => {
    const folder = scratch({
      [`a/${builder}`]: '',
      [`a/${tree}/unit/${name}`]: text,
      [`b/${other}`]: '',
      [`b/${tree}/unit/${name}`]: text,
    });
    expect(await scanned(folder)).toEqual([`b/${tree}/unit/${name}`]);
  });

  it.each([[{}], [{ 'packages/a/unproven.toml': '' }]])(
    'is ignored in a package as from the root: %j',
    async (extra) => {
      const folder = scratch({
        ...extra,
        '.gitignore': 'dist/\n',
        'packages/.gitignore': '/a/out\n',
        [`packages/a/${name}`]: text,
      });
      commitAll(folder);
      write(folder, { [`packages/a/dist/${name}`]: text, [`packages/a/out/${name}`]: text });
      expect(await scanned(folder)).toEqual([`packages/a/${name}`]);
      expect(await scanned(join(folder, 'packages/a'))).toHaveLength(1);
      expect(await scanned(join(folder, 'packages/a/dist'))).toHaveLength(1);
    },
  );
});

it.each([
  ['dist/**\n', ''],
  ['dist/*\n!dist/keep\n', ''],
  ['\ufeffdist\r\n', ''],
  ['*.test.js\n!/a.test.js\n', ''],
  ['Dist\n{dist,lib}\n', ''],
  ['dist\n', '!dist\n'],
  ['dist\nkeep\n', '!dist\n'],
  ['', '/dist/keep/\n'],
])('reads %j, and %j in a package, as git does', async (top, inner) => {
  const files = ['', 'dist/', 'dist/keep/', 'p/dist/', 'p/dist/keep/', '.../'].map((at) => [`${at}a.test.js`, js]);
  const folder = scratch({ ...Object.fromEntries(files), '.gitignore': top, 'p/.gitignore': inner });
  git(folder, ['init', '--quiet']);
  const byGit = git(folder, [
    '-c',
    'core.ignoreCase=false',
    'ls-files',
    '--others',
    '--exclude-per-directory=.gitignore',
    '*.js',
  ]);
  expect((await scanned(folder)).sort()).toEqual(byGit.trim().split('\n').sort());
});

it('follows what git tracks from one walk to the next, unless git may not run', async () => {
  const folder = scratch({ '.gitignore': 'lib\n', 'lib/a.test.js': js });
  commitAll(folder);
  const project = new Project(folder, { live: true, scanOnly: true });
  const isListed = async () => {
    await project.refresh();
    return project.files.inScope().includes('lib/a.test.js');
  };
  expect(await isListed()).toBe(false);
  git(folder, ['add', '--force', 'lib']);
  expect(await isListed()).toBe(true);
  project.configure({ trusted: false });
  expect(await isListed()).toBe(false);
  project.configure({ trusted: true });
  rmSync(join(folder, 'lib'), { recursive: true });
  expect([await isListed(), project.files.unreadable()]).toEqual([false, []]);
});
