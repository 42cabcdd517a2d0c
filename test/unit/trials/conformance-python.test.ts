import { commonEdits, type Conforming, conforms } from '../../support/conformance';

const source = `def over(a, b):
    return a > b


def twice(n):
    return n * 2


def wait(n):
    while n == 7:
        pass
`;
const more = `

LIMIT = 3 + 4
FOUR = twice(2)


def pad(width=1 + 1):
    return width


def flaky(n):
    return n + 40


def spoil(n):
    if n == 9:
        open("spoilt", "w").close()
`;
const tests = {
  over: 'assert (shop.over(1, 1), shop.over(2, 1)) == (False, True)',
  twice: 'assert shop.twice(2) == getattr(shop, "FOUR", shop.twice(2))',
  wait: 'shop.wait(1)',
};
const awkwardTests = (marker: string) => ({
  limit: 'assert shop.LIMIT == 7',
  pad: 'assert shop.pad() == 2',
  flaky: `assert shop.flaky(1) == 41 or os.path.exists(${marker}) or os.mkdir(${marker})`,
  spoil: 'assert not os.path.exists("spoilt"); shop.spoil(1)',
});

function runner(
  name: string,
  settings: string,
  head: string,
  testOf: (name: string, body: string) => string,
): Conforming {
  const file = (all: Record<string, string>) => ({
    'tests/test_shop.py': `import os, unittest\nfrom shop import shop\n${head}${Object.entries(all)
      .map(([title, body]) => testOf(title, body))
      .join('')}`,
  });
  return {
    name,
    programs: ['mutmut'],
    file: 'shop/shop.py',
    source,
    files: { 'pyproject.toml': settings, 'shop/__init__.py': '', ...file(tests) },
    awkward: (marker) => ({ source: source + more, files: file({ ...tests, ...awkwardTests(marker) }) }),
    expected: [...commonEdits, ['3 + 4', '3 - 4', 'killed'], ['1 + 1', '1 - 1', 'killed']],
    hasTool: name === 'pytest',
    withoutHang: name !== 'pytest',
  };
}

conforms(
  runner(
    'pytest',
    '[tool.pytest.ini_options]\npythonpath = ["."]\n',
    '',
    (name, body) => `\ndef test_${name}():\n    ${body}\n`,
  ),
);
conforms(
  runner(
    'unittest',
    '# The tests use unittest.\n',
    '\nclass Shop(unittest.TestCase):\n',
    (name, body) => `    def test_${name}(self):\n        ${body}\n`,
  ),
);
