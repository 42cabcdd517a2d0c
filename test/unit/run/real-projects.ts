// The same small project in three toolchains, whose real tools the tests start.
import { spawnSync } from 'node:child_process';
import type { TestContext } from 'vitest';
import { commitAll } from '../../support/cli';
import { needComponent } from '../../support/components';
import { scratch } from '../../support/scratch';

const inFolder = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([file, text]) => [`${folder}/${file}`, text]));

const nodeTest = (name: string, body: string) =>
  `const { fee } = require('../src/fee.js');\nrequire('node:test')('${name}', async () => {\n  ${body}\n});\n`;
const pythonTest = (name: string, body: string) =>
  `import pathlib, time, unittest\nfrom shop.fee import fee\n\nclass Fee(unittest.TestCase):\n    def test_${name}(self):\n        ${body}\n`;
const goTest = (name: string, body: string, imports = '') =>
  `package shop\n\nimport "testing"\n${imports}\nfunc Test${name}(t *testing.T) {\n\t${body}\n}\n`;

export const toolchains = [
  {
    name: 'JavaScript',
    program: 'node',
    source: 'src/fee.js',
    files: {
      'package.json': '{"scripts": {"test": "node --test test/*.test.js"}}',
      'src/fee.js': 'exports.fee = () => 5;\n',
      'test/fee.test.js': nodeTest('costs', "require('node:assert').equal(fee(), 5);"),
    },
    failing: { 'test/more.test.js': nodeTest('fails', "throw new Error('No fee.');") },
    hanging: {
      'test/slow.test.js': nodeTest(
        'hangs',
        "require('fs').writeFileSync('began.log', ''); await new Promise((end) => setTimeout(end, 99_000));",
      ),
    },
  },
  {
    name: 'Python',
    program: 'python3',
    source: 'shop/fee.py',
    files: {
      'pyproject.toml': '# The tests use unittest.\n',
      '.gitignore': '__pycache__\n',
      'shop/__init__.py': '',
      'shop/fee.py': 'def fee():\n    return 5\n',
      'tests/test_fee.py': pythonTest('costs', 'self.assertEqual(fee(), 5)'),
    },
    failing: { 'tests/test_more.py': pythonTest('fails', 'self.fail("No fee.")') },
    hanging: { 'tests/test_slow.py': pythonTest('hangs', 'pathlib.Path("began.log").touch(); time.sleep(99)') },
  },
  {
    name: 'Go',
    program: 'go',
    source: 'fee.go',
    files: {
      'go.mod': 'module example.test/shop\n\ngo 1.21\n',
      'fee.go': 'package shop\n\nfunc Fee() int { return 5 }\n',
      'fee_test.go': goTest('Costs', 'if Fee() != 5 {\n\t\tt.Fail()\n\t}'),
    },
    failing: { 'more_test.go': goTest('Fails', 't.Fatal("No fee.")') },
    hanging: {
      'slow_test.go': goTest(
        'Hangs',
        'os.WriteFile("began.log", nil, 0o600)\n\ttime.Sleep(99 * time.Second)',
        'import "os"\nimport "time"\n',
      ),
    },
  },
].map((one) => ({
  ...one,
  /** The project, with a failing test, as a package in that folder. */
  failingIn: (folder: string) => inFolder(folder, { ...one.files, ...one.failing }),
  committed: (context: TestContext, more: Record<string, string> = {}) => {
    needComponent(context, 'toolchains', spawnSync(one.program, ['--help']).error === undefined, `no ${one.program}`);
    const folder = scratch({ ...one.files, ...more });
    commitAll(folder, 5);
    return folder;
  },
}));
