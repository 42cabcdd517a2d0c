import { describe, expect, it } from 'vitest';
import { checkConstructs, functionNames } from './support';

const test = '\ndef test_a(): pass\n';

describe('the Python scan', () => {
  it.each<[string, ...string[]]>([
    [`@pytest.mark.skip${test}`, 'skip pytest.mark.skip | test_a'],
    [`@pytest.mark.skip(reason="a" 'b')${test}`, `skip pytest.mark.skip(reason="a" 'b') | test_a | ab`],
    [`@pytest.mark.skipif(x, reason="why")${test}`, 'skip? pytest.mark.skipif(x, reason="why") | test_a | why'],
    [`@pytest.mark.xfail(run=False)${test}`, 'skip pytest.mark.xfail(run=False) | test_a'],
    [`@pytest.mark.parametrize("n", [])${test}`, 'skip pytest.mark.parametrize("n", []) | test_a'],
    [
      `@pytest.mark.parametrize("n", [pytest.param(1, marks=pytest.mark.skip)])${test}`,
      'skip pytest.mark.skip | test_a',
    ],
    [`import pytest as pt\n@pt.mark.skip${test}`, 'skip pt.mark.skip | test_a'],
    [`from pytest import mark\n@mark.skipif(True)${test}`, 'skip mark.skipif(True) | test_a'],
    [`from unittest import skip as off\n@off${test}`, 'skip off | test_a'],
    [`from unittest import *\n@skipUnless(x, "why")${test}`, 'skip? skipUnless(x, "why") | test_a | why'],
    [`db = pytest.mark.skipif(x, reason="why")\n@db${test}`, 'skip? db | test_a | why'],
    ['db = pytest.mark.skipif(x)\npytestmark = [db]', 'skip? db |'],
    ['db = pytest.mark.skipif(x)', 'skip? pytest.mark.skipif(x) | db'],
    ['pytestmark = [pytest.mark.slow, pytest.mark.skip]', 'skip pytest.mark.skip |'],
    ['class TestA:\n  pytestmark = pytest.mark.skip()', 'skip pytest.mark.skip() | TestA'],
    ['np = pytest.importorskip("numpy")', 'skip? pytest.importorskip("numpy") |'],
    [
      'if x:\n  pytest.skip("why", allow_module_level=True)',
      'skip? pytest.skip("why", allow_module_level=True) |  | why',
    ],
    ['async def test_a():\n  pytest.skip(f"no {x}")', 'skip pytest.skip(f"no {x}") | test_a | no {x}'],
    ['def test_a():\n  try: f()\n  except E: pytest.skip()', 'skip? pytest.skip() | test_a'],
    ['class A(TestCase):\n  def test_a(self): self.skipTest("why")', 'skip self.skipTest("why") | A > test_a | why'],
    [
      'class A(TestCase):\n  def setUp(self): raise unittest.SkipTest("why")',
      'skip? unittest.SkipTest("why") | A | why',
    ],
    ['from unittest import SkipTest\ndef test_a(): raise SkipTest', 'skip SkipTest | test_a'],
    ['@pytest.fixture\ndef test_db(): pytest.skip()', 'skip? pytest.skip() | test_db'],
  ])('finds %s', (source, ...expected) => checkConstructs('test_a.py', source, expected));

  it.each([
    `# @pytest.mark.skip\n"""pytest.skip()"""${test}`,
    `@pytest.mark.xfail(reason="known")${test}`,
    'def test_a():\n  rows.find().skip(1)\n  skip(2)\n  page(skip=3)',
    'from itertools_extra import skip\ndef test_a(): skip("x")',
    'def test_a():\n  with pytest.raises(pytest.skip.Exception): f()\n  try: f()\n  except unittest.SkipTest: pass',
  ])('finds nothing in %s', (source) => checkConstructs('test_a.py', source, []));

  it('lists functions with their class', async () => {
    const source =
      'def a():\n  def b(): pass\nclass C:\n  @property\n  def d(self): pass\n  class E:\n    def f(self): pass';
    expect(await functionNames('a.py', source)).toEqual(['a', 'b', 'C.d', 'C.E.f']);
  });
});
