// What becomes of a tool's word. The tools here are stand-ins, made by hand, except for mutmut.
import { chmodSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RunFolders } from '../../../server/src/workspace/records/run-folders';
import { commitAll, judged, read, unproven } from '../../support/cli';
import { stryker } from '../../support/made-reports';
import { useRealTools } from '../../support/real-tools';
import { scratch, scratchFixture, write } from '../../support/scratch';
import { proved } from '../../support/story';

const source = (second = 'x > 2') =>
  `exports.a = (x) => {\n  if (x > 1) return true;\n  return ${second};\n};\nexports.b = (x) => x;\n`;
const standIn = `const fs = require('node:fs');
import(require('node:url').pathToFileURL(process.argv[3])).then(({ default: config }) => {
  fs.appendFileSync('node_modules/runs', 'x');
  fs.copyFileSync('node_modules/next.json', config.jsonReporter.fileName);
});`;

function project() {
  const folder = scratch({
    '.gitignore': 'node_modules\n',
    'package.json': '{"scripts": {"test": "node --test"}}',
    'src/a.js': source(),
    'test/a.test.js': "require('node:test')('one', () => require('node:assert')(!require('../src/a.js').a(1)));\n",
    'node_modules/@stryker-mutator/core/package.json': '{"bin": {"stryker": "s.js"}}',
    'node_modules/@stryker-mutator/core/s.js': standIn,
  });
  commitAll(folder, 10);
  const mutate = (text: string, mutants: [string, string, string][], ...args: string[]) => {
    write(folder, { 'src/a.js': text, 'node_modules/next.json': stryker({ 'src/a.js': [text, ...mutants] }) });
    return unproven(folder, 'run', 'mutation', ...args);
  };
  return { folder, mutate };
}

test('a survivor that a trial kills is no finding, here or in an export', async () => {
  const [{ folder, mutate }, out] = [project(), scratch()];
  const { stdout } = await mutate(
    source(),
    [
      ['x > 1', 'x >= 1', 'Survived'],
      ['x > 2', 'x >= 2', 'Survived'],
    ],
    '--out',
    out,
  );
  expect(stdout).toContain('The tests miss 1 of 2 mutants.\n  Trials contradicted Stryker on 1 mutant.');
  expect((await judged(folder)).places('survivor')).toEqual(['src/a.js:3']);
  rmSync(join(folder, '.unproven'), { recursive: true });
  expect((await judged(folder, '--artifact', out)).places('survivor')).toEqual(['src/a.js:3']);
});

test('a run on changed lines tests the rest of their function again, names a function without mutants, and is not repeated', async () => {
  const { folder, mutate } = project();
  await mutate(source(), [['x > 1', 'x >= 1', 'Killed']]);
  const changed = source('x > 3').replace('=> x;', '=> [x];');
  const { stdout } = await mutate(changed, [['x > 3', 'x >= 3', 'Survived']], '--changed', 'HEAD');
  expect(stdout).toMatch(/miss 1 of 2 mutants[^]*Stryker makes no mutant in what changed of \S*b in src\/a\.js/);
  expect((await unproven(folder, 'run', '--changed', 'HEAD')).stdout).toContain('miss 1 of 2 mutants');
  expect([read(folder, 'node_modules/runs'), (await judged(folder)).mutation]).toMatchObject([
    'xx',
    { detected: 1, survived: 1, due: 0 },
  ]);
});

test('a tool that fails on tests which pass is said to, with a likely cause', async () => {
  const { folder } = project();
  expect(await unproven(folder, 'run', 'mutation')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('The tests pass by themselves, but Stryker failed. The likely cause:'),
  });
  expect(await unproven(folder, 'run', '--path', 'test/a.test.js')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('belongs to the tests, which are never mutated'),
  });
});

test('mutants that mutmut lists, and cannot test itself, are tested by trials', async (context) => {
  useRealTools(context, 'mutmut');
  const once = 'import shop\nseen = shop.__dict__.setdefault("seen", [])\n\ndef test_big():\n    seen.append(1)\n';
  const folder = scratch({
    'pyproject.toml': '[tool.mutmut]\n[tool.pytest.ini_options]\npythonpath = ["."]\n',
    '.gitignore': '__pycache__\n',
    'shop.py': 'def big(n):\n    return n > 8\n',
    'tests/test_shop.py': `${once}    assert len(seen) == 1 and shop.big(10) and not shop.big(1)\n`,
  });
  commitAll(folder, 10);
  write(folder, { 'shop.py': 'def big(n):\n    return n > 9\n' });
  const { results, stderr, findings } = await proved(folder);
  expect(stderr).toMatch(/mutmut failed.* So trials tested its mutants/);
  expect(results).toMatchObject({ tested: 2, due: 0 });
  expect(findings.filter(({ mutant }) => mutant)).toMatchObject([{ fails: true, mutant: { replacement: '>=' } }]);
});

test('a mutant that an unfinished report has is still tested', async () => {
  const { folder } = project();
  const changed = source('x > 3');
  write(folder, {
    'unproven.toml': '[mutation]\ntool = "unproven"\n',
    'src/a.js': changed,
    'reports/mutation/mutation.json': stryker({ 'src/a.js': [changed, ['x > 3', 'x >= 3', 'Pending']] }),
  });
  await unproven(folder, 'run', '--changed', 'HEAD');
  expect((await judged(folder)).of('survivor').map(({ mutant }) => mutant.replacement)).toContain('x >= 3');
});

test("PIT's mutants are tested again by PIT, on their methods, and leave no run behind", async () => {
  const wrapper = `#!/bin/sh
for word; do case $word in -DreportsDirectory=*) to=\${word#*=};; esac; done
[ -e broken ] && { echo 'No such goal.'; exit 1; }
mkdir -p "$to" && sed "s/detected='false' status='SURVIVED'/detected='true' status='KILLED'/" target/pit-reports/mutations.xml > "$to/mutations.xml"
`;
  const pom = `<project><plugin><artifactId>pitest-maven</artifactId>
<dependency><artifactId>pitest-junit5-plugin</artifactId></dependency></plugin></project>`;
  const folder = scratchFixture('java-tolls', { mvnw: wrapper, 'pom.xml': pom, broken: '' });
  chmodSync(join(folder, 'mvnw'), 0o755);
  const [{ id }] = (await judged(folder)).of('survivor');
  expect(await unproven(folder, 'retest', id)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('No such goal.'),
  });
  rmSync(join(folder, 'broken'));
  expect(await unproven(folder, 'retest', id)).toMatchObject({
    status: 0,
    stdout: 'A test now fails on this mutant.\n',
  });
  expect((await judged(folder)).of('survivor').map((one) => one.id)).not.toContain(id);
  expect(new RunFolders(folder).ids()).toEqual([]);
});
