import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configKeys } from '../../../server/src/config/keys';
import { allowListFormat, ledgerFormat, nativePatterns } from '../../../server/src/reviews/keys';
import { scratch } from '../../support/scratch';

const manifest = join(import.meta.dirname, '../../../package.json');
const filesIn = (folder) => readdirSync(folder).map((name) => join(folder, name));

/** Runs cases against the grammars as the manifest contributes them. */
function run(folder) {
  const tool = createRequire(import.meta.url).resolve('vscode-tmgrammar-test/dist/unit.js');
  const hosts = filesIn(join(import.meta.dirname, 'hosts')).flatMap((host) => ['--grammar', host]);
  const { status, stdout, stderr } = spawnSync(process.execPath, [tool, '--config', manifest, ...hosts, '*.txt'], {
    cwd: folder,
    encoding: 'utf8',
  });
  return { status, passed: stdout.match(/run successfuly/g)?.length ?? 0, output: stdout + stderr };
}

function expectAllToPass(folder) {
  const { output, ...result } = run(folder);
  expect(result, output).toEqual({ status: 0, passed: filesIn(folder).length });
}

test('the grammars and injections colour their cases', () => {
  expectAllToPass(join(import.meta.dirname, 'cases'));
});

test('a wrong expectation fails', () => {
  expect(run(scratch({ 'a.txt': '# SYNTAX TEST "source.toml.unproven"\nkey = 1\n#     ^ string\n' })).status).not.toBe(
    0,
  );
});

test('the grammars know every name that the readers know', () => {
  const keyLines = (keys) =>
    Object.entries(keys).flatMap(([key, { blank }]) => [`  ${key} = ${blank}`, '# ^ support.type.property-name.toml']);
  const caseFor = (scope, format, open, close, ...rest) =>
    [
      `# SYNTAX TEST "source.toml.unproven-${scope}"`,
      ...keyLines(format.keys),
      ...Object.entries(format.tables).flatMap(([name, { keys }]) => [
        open + name + close,
        '# ^ entity.name.type.table.toml',
        ...keyLines(keys),
      ]),
      ...rest,
    ].join('\n');
  const patterns = nativePatterns.flatMap((name) => [
    `pattern = "${name}"`,
    '#          ^ support.constant.pattern.unproven',
  ]);
  expectAllToPass(
    scratch({
      'allow-list.txt': caseFor('allow-list', allowListFormat, '[[', ']]', '[[native]]', ...patterns),
      'ledger.txt': caseFor('ledger', ledgerFormat, '[[', ']]'),
      'config.txt': caseFor('config', configKeys, '[', ']'),
    }),
  );
});

test("no language claims a file, which would take it from the user's TOML extension", () => {
  const { languages } = JSON.parse(readFileSync(manifest, 'utf8')).contributes;
  expect(new Set(languages.flatMap(Object.keys))).toEqual(new Set(['id', 'aliases', 'configuration']));
});
