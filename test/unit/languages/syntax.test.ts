// Grammars are loaded once in a process, so this file needs modules of its own.
import { readFile } from 'node:fs/promises';
import { expect, test, vi } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { Syntax } from '../../../server/src/languages/syntax';

const fromDisk = (name: string) => readFile(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}`);
const testsOf = async (syntax: Syntax, file: string, code: string) =>
  (await syntax.outline(file, new SourceText(code))).tests.map(({ titles }) => titles);

test('a grammar is loaded once, however many projects are opened', async () => {
  const load = vi.fn(fromDisk);
  for (const syntax of [new Syntax(load), new Syntax(load)])
    expect(await testsOf(syntax, 'test_a.py', 'def test_a(): pass\n')).toEqual([['test_a']]);
  expect(load.mock.calls.flat().filter((name) => name === 'tree-sitter-python.wasm')).toHaveLength(1);
});

test('a grammar that could not be read is tried again', async () => {
  const syntax = new Syntax((name) =>
    isBroken && name.includes('-go.') ? Promise.reject(new Error('EMFILE')) : fromDisk(name),
  );
  const code = 'package a\nfunc TestA(t *testing.T) {}\n';
  let isBroken = true;
  await expect(testsOf(syntax, 'a_test.go', code)).rejects.toThrow('EMFILE');
  isBroken = false;
  expect(await testsOf(syntax, 'a_test.go', code)).toEqual([['TestA']]);
});
