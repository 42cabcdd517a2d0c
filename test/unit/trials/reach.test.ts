import { expect, test } from 'vitest';
import { judged } from '../../support/cli';
import { reachOf } from '../../support/reach';
import { lend, useRealTools } from '../../support/real-tools';
import { scratch } from '../../support/scratch';
const js = (script: string, head: string, isModule = false) => {
  const load = isModule ? "import * as shop from '../src/shop.js';" : "const shop = require('../src/shop.js');";
  const body =
    'function fee() {\n  return 1;\n}\nfunction tax() {\n  return 2;\n}\nfunction idle() {\n  return 3;\n}\n';
  return {
    'package.json': JSON.stringify({ type: isModule ? 'module' : 'commonjs', scripts: { test: script } }),
    'src/shop.js': body + (isModule ? 'export { fee, tax, idle };\n' : 'module.exports = { fee, tax, idle };\n'),
    ...Object.fromEntries(
      ['fee', 'tax'].map((name) => [
        `test/${name}.test.js`,
        `${head}${load}\ntest('${name}', (...given) => { shop.${name}(); given[0]?.pass?.(); });\n`,
      ]),
    ),
  };
};
const python = (settings: string, tests: string) => ({
  'pyproject.toml': settings,
  'shop/__init__.py': 'def fee():\n    return 1\n\n\ndef tax():\n    return 2\n\n\ndef idle():\n    return 3\n',
  'tests/test_shop.py': `import shop, unittest\n\n${tests}`,
});
const byFile = ['test/fee.test.js', 'test/tax.test.js'];

test.for<[string, string[], string[], string, Record<string, string>, string[]]>([
  ['vitest', [], ['vitest', '@vitest/coverage-v8'], 'src/shop.js', js('vitest run --globals', '', true), byFile],
  ['jest', ['jest'], ['jest'], 'src/shop.js', js('jest', ''), byFile],
  ['mocha', ['mocha'], ['mocha', 'c8'], 'src/shop.js', js('mocha --ui tdd', '', true), byFile],
  ['ava', ['ava'], ['ava', 'c8'], 'src/shop.js', js('ava', "import test from 'ava';\n", true), byFile],
  ['node:test', [], [], 'src/shop.js', js('node --test', "const test = require('node:test');\n"), byFile],
  [
    'pytest',
    ['pytest'],
    [],
    'shop/__init__.py',
    python('[tool.pytest.ini_options]\n', 'def test_fee():\n    shop.fee()\n\ndef test_tax():\n    shop.tax()\n'),
    ['test_fee', 'test_tax'],
  ],
  [
    'unittest',
    ['pytest'],
    [],
    'shop/__init__.py',
    python(
      '# unittest\n',
      'class T(unittest.TestCase):\n    def test_fee(self):\n        shop.fee()\n    def test_tax(self):\n        shop.tax()\n',
    ),
    ['test_fee', 'test_tax'],
  ],
  [
    'Go',
    ['go'],
    [],
    'shop.go',
    {
      'go.mod': 'module example.test/shop\n\ngo 1.21\n',
      'shop.go':
        'package shop\n\nfunc fee() int { return 1 }\n\nfunc tax() int { return 2 }\n\nfunc idle() int { return 3 }\n',
      'shop_test.go':
        'package shop\n\nimport "testing"\n\nfunc TestFee(*testing.T) { fee() }\n\nfunc TestTax(*testing.T) { tax() }\n',
    },
    ['TestFee', 'TestTax'],
  ],
])(
  "%s's coverage run says which tests run each function, and measures as before",
  async ([, programs, packages, file, files, [fee, tax]], context) => {
    useRealTools(context, ...programs);
    const folder = scratch({ '.gitignore': 'node_modules\n__pycache__\n', ...files });
    lend(folder, ...packages);
    expect(await reachOf(folder, file)).toEqual([[fee], [tax], []]);
    expect((await judged(folder)).of('uncovered').filter((one) => one.file === file)).toHaveLength(1);
  },
);
