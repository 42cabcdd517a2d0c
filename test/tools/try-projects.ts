// One tiny project for each toolchain, with a rule that its tests check on one side only.
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';

export const go = {
  program: 'go',
  source: 'fee.go',
  testFile: 'fee_test.go',
  files: {
    'go.mod': 'module example.com/fee\n\ngo 1.21\n',
    'fee.go': 'package fee\n\nfunc Free(total int) bool { return total > 50 }\n',
    'fee_test.go':
      'package fee\n\nimport "testing"\n\nfunc TestLarge(t *testing.T) {\n\tif !Free(90) {\n\t\tt.Fatal("not free")\n\t}\n}\n',
    'unused/unused.go': 'package unused\n\nconst Limit = 7\n',
  },
  unused: 'unused/unused.go',
  noticedBy: 'TestLarge',
  unbuildable: 'total > missing',
  newTests:
    '\nfunc TestLimit(t *testing.T) {\n\tif !Free(50) {\n\t\tt.Fatal("not free")\n\t}\n}\n\nfunc TestSmall(t *testing.T) {\n\tif Free(1) {\n\t\tt.Fatal("free")\n\t}\n}\n',
  newFeature: {
    'tax/tax.go': 'package tax\n\nconst Rate = 20\n',
    'tax/tax_test.go':
      'package tax\n\nimport "testing"\n\nfunc TestRate(t *testing.T) {\n\tif Rate != 20 {\n\t\tt.Fatal(Rate)\n\t}\n}\n',
  },
};

export const pytest = {
  program: 'pytest',
  source: 'src/fee/__init__.py',
  testFile: 'tests/test_fee.py',
  files: {
    'pyproject.toml': '[project]\nname = "fee"\nversion = "1"\n',
    'src/fee/__init__.py': 'def free(total):\n    return total > 50\n',
    'src/fee/unused.py': 'LIMIT = 7\n',
    'tests/test_fee.py': 'from fee import free\n\n\ndef test_large():\n    assert free(90)\n',
  },
  unused: 'src/fee/unused.py',
  noticedBy: 'tests.test_fee.test_large',
  unbuildable: 'total > 50\n  pass',
  newTests: '\n\ndef test_limit():\n    assert free(50)\n\n\ndef test_small():\n    assert not free(1)\n',
  newFeature: {
    'src/fee/tax.py': 'RATE = 20\n',
    'tests/test_tax.py': 'from fee.tax import RATE\n\n\ndef test_rate():\n    assert RATE == 20\n',
  },
};

export const vitest = {
  program: 'node',
  source: 'src/fee.js',
  testFile: 'test/fee.test.js',
  files: {
    '.gitignore': 'node_modules\n',
    'package.json': '{ "type": "module", "scripts": { "test": "vitest run" } }',
    'src/fee.js': 'export const free = (total) => total > 50;\n',
    'src/unused.js': 'export const limit = 7;\n',
    'test/fee.test.js':
      "import { expect, test } from 'vitest';\nimport { free } from '../src/fee.js';\ntest('large', () => expect(free(90)).toBe(true));\n",
  },
  unused: 'src/unused.js',
  noticedBy: 'fee.test.js > large',
  unbuildable: 'total > 50; const free = 1',
  newTests: "test('limit', () => expect(free(50)).toBe(true));\ntest('small', () => expect(free(1)).toBe(false));\n",
  newFeature: {
    'src/tax.js': 'export const rate = 20;\n',
    'test/tax.test.js':
      "import { expect, test } from 'vitest';\nimport { rate } from '../src/tax.js';\ntest('rate', () => expect(rate).toBe(20));\n",
  },
};

export const cargo = {
  program: 'cargo',
  source: 'src/lib.rs',
  testFile: 'src/lib.rs',
  files: {
    '.gitignore': 'target\n',
    'Cargo.toml': '[package]\nname = "fee"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs':
      'pub mod rates;\n\npub fn free(total: u32) -> bool {\n    total > 50\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn large() {\n        assert!(super::free(90));\n    }\n}\n',
    'src/rates.rs': '',
    'src/unused.rs': 'pub const LIMIT: u32 = 7;\n',
  },
  unused: 'src/unused.rs',
  noticedBy: 'tests::large',
  unbuildable: 'total > missing',
  newTests:
    '\n#[cfg(test)]\nmod more {\n    #[test]\n    fn limit() {\n        assert!(super::free(50));\n    }\n\n    #[test]\n    fn small() {\n        assert!(!super::free(1));\n    }\n}\n',
  newFeature: {
    'src/rates.rs': 'pub const RATE: u32 = 20;\n',
    'tests/tax.rs': '#[test]\nfn rate() {\n    assert_eq!(fee::rates::RATE, 20);\n}\n',
  },
};

export function lendVitest(folder: string) {
  mkdirSync(join(folder, 'node_modules'), { recursive: true });
  symlinkSync(join(import.meta.dirname, '../../node_modules/vitest'), join(folder, 'node_modules/vitest'), 'junction');
}
