import { rowsOf, type Teller } from '../../support/story';

const each = <Item>(items: Item[], text: (item: Item) => string) => items.map(text).join('');

export const node: Teller = {
  name: 'JavaScript',
  programs: [],
  files: { 'package.json': '{"type": "module", "scripts": {"test": "node --test"}}' },
  source: (functions) => ({
    'src/shop.js': each(
      functions,
      ([name, parameter, condition]) => `export function ${name}(${parameter}) {\n  return ${condition};\n}\n\n`,
    ),
  }),
  tests: (cases) => ({
    'test/shop.test.js': `import { equal } from 'node:assert/strict';\nimport test from 'node:test';\nimport * as shop from '../src/shop.js';\n${each(
      Object.entries(cases),
      ([name, own]) =>
        `\ntest('${name}', () => {\n${each(rowsOf(own), ([n, is]) => `  equal(shop.${name}(${n}), ${is});\n`)}});\n`,
    )}`,
  }),
};

export const python: Teller = {
  name: 'Python',
  programs: ['pytest'],
  files: { 'pyproject.toml': '[tool.pytest.ini_options]\n' },
  source: (functions) => ({
    'shop/__init__.py': each(
      functions,
      ([name, parameter, condition]) => `def ${name}(${parameter}):\n    return ${condition}\n\n\n`,
    ),
  }),
  tests: (cases) => ({
    'tests/test_shop.py': `import shop\n${each(
      Object.entries(cases),
      ([name, own]) =>
        `\n\ndef test_${name}():\n${each(rowsOf(own), ([n, is]) => `    assert shop.${name}(${n}) is ${is ? 'True' : 'False'}\n`)}`,
    )}`,
  }),
};

export const go: Teller = {
  name: 'Go',
  programs: ['go'],
  files: { 'go.mod': 'module example.test/shop\n\ngo 1.21\n' },
  source: (functions) => ({
    'shop.go': `package shop\n${each(functions, ([name, parameter, condition]) => `\nfunc ${name}(${parameter} int) bool {\n\treturn ${condition}\n}\n`)}`,
  }),
  tests: (cases) => ({
    'shop_test.go': `package shop\n\nimport "testing"\n${each(
      Object.entries(cases),
      ([name, own]) =>
        `\nfunc Test_${name}(t *testing.T) {\n${each(rowsOf(own), ([n, is]) => `\tif ${name}(${n}) != ${is} {\n\t\tt.Fail()\n\t}\n`)}}\n`,
    )}`,
  }),
};
