import { test } from 'vitest';
import { checkConstructs } from './support';

test.each([
  ['collect_ignore = ["test_new.py"]', true],
  ['collect_ignore_glob = ["*_py2.py"]', true],
  ['collect_ignore.append("legacy")', true],
  ['collect_ignore += slow', true],
  ['def pytest_ignore_collect(path):\n    return WINDOWS', true],
  ['collect_ignore = []', false],
  ['collect_ignore = ["setup.py", "docs/conf.py"]', false],
])('in a conftest.py, %s', async (code, counts) => {
  await checkConstructs('tests/conftest.py', `${code}\n`, counts ? [`skip? ${code} |`] : []);
  await checkConstructs('tests/other.py', `${code}\n`, []);
});

const gate = '#[cfg(feature = "pg")]';
test.each([
  [`mod tests { #[test] ${gate} fn stores() {} }`, [`build-tag? ${gate} | tests > stores`]],
  [`mod tests { ${gate}\n// why\n#[tokio::test] async fn stores() {} }`, [`build-tag? ${gate} | tests > stores`]],
  [`${gate} mod pg { #[test] fn a() {} #[test] fn b() {} }`, [`build-tag? ${gate} | pg`]],
  [`${gate} mod pg_tests;`, [`build-tag? ${gate} | pg_tests`]],
  ['#![cfg(feature = "pg")]\n#[test] fn a() {}', ['build-tag? #![cfg(feature = "pg")] |']],
  [`${gate} fn product() {} ${gate} mod pg; #[test] fn a() { ${gate} b(); }`, []],
  ['#[cfg(any(test, feature = "x"))] mod m { #[test] fn a() {} }', []],
])('a Rust test behind a feature: %s', (code, expected) => checkConstructs('src/lib.rs', code, expected));

test.each([
  ["if (isWindows) {\n  test('a', () => {});\n}", ['skip? test | a']],
  ["if (isWindows) {\ntest('b', () => {\n});\n}", ['skip? test | b']],
  ["if (\n  isWindows\n) {\n  setUp();\n  it('a', () => {});\n}", ['skip? it | a']],
  ["if (x) {} else describe('s', () => { it('a', () => {}); });", ['skip? describe | s']],
  ["describe('s', () => {\n  hasDb &&\n    it('a', () => {});\n});", ['skip? it | s > a']],
  ["if (x) it('a', one); else it('a', other);", []],
  ["if (import.meta.vitest) {\n  it('a', () => {});\n}", []],
  ["it('a', () => {\n  if (x) check();\n});\nfor (const row of rows) it(row, () => {});", []],
])('a JavaScript test that is declared under a condition: %s', (code, expected) =>
  checkConstructs('test/a.test.js', code, expected),
);
