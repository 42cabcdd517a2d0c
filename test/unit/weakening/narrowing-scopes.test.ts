import { expect, test } from 'vitest';
import { isToolSettings, scopeValuesIn } from '../../../server/src/analysis/weakening/tool-scopes';
import { SourceText } from '../../../server/src/base/source-text';

const read = (file: string, text: string) => scopeValuesIn(file, new SourceText(text));

test('settings are known by their whole name', () => {
  const known = `web/package.json vite.config.ts vitest.config.ts vitest.unit.config.ts .stryker.conf.js .nycrc.json
    .cargo/mutants.toml pytest.ini .pytest.toml tox.ini pom.xml build.gradle build.gradle.kts`;
  const others = `my-package.json package.json5 invite.config.ts my-jest.config.js mutants.toml.bak pytest.ini.bak
    detox.ini tox.ini.bak old-pom.xml pom.xml.bak prebuild.gradle build.gradle.bak`;
  expect(known.split(/\s+/).filter((file) => !isToolSettings(file))).toEqual([]);
  expect(others.split(/\s+/).filter(isToolSettings)).toEqual([]);
  expect([read('notes.txt', 'omit = a'), scopeValuesIn('.coveragerc', null)]).toEqual([[], []]);
});

test('a mutator that is off leaves out code', () => {
  expect(read('.gremlins.yml', '')[0]).toMatchObject({ key: 'mutants', way: 'leaves-out', about: 'code' });
});

const plugin = (name: string, body: string) => `<plugin><artifactId>${name}</artifactId>\n${body}\n</plugin>\n`;
const surefire = (body: string) => plugin('maven-surefire-plugin', body);
const optional =
  'invert-assignments invert-bitwise invert-bwassign invert-logical invert-loopctrl remove-self-assignments'.split(' ');
const other = '  "tsc": {\n    "exclude": ["other"]\n  }\n';

test.each([
  ['package.json', `{\n  "jest": { "testMatch": ["a"] },\n${other}}`, 'a'],
  ['package.json', `{\n  "jest":{ "testMatch": ["a"] }\n,\n${other}}`, 'a'],
  ['package.json', `{\n  "jest" : { "x": {}, "y": {\n    },\n    "testMatch": ["a"]\n  },\n${other}}`, 'a'],
  ['package.json', '{\n  "eslint": { "jest": { "exclude": ["a"] } }\n}'],
  ['package.json', '"pre:test:unit" : "mocha -g a",\n"cover":"c8 --exclude b",\n"lint": "x --ignore c"', 'a', 'b'],
  ['package.json', String.raw`"test": "mocha --grep \"a b\" --bail"`, 'a b'],
  ['vite.config.ts', "deps: { exclude: ['a'] }, test: { exclude: ['b'] }", 'b'],
  ['vite.config.ts', "test :{ exclude: ['b'] }", 'b'],
  ['pyproject.toml', '[tool.coverage.run]\nx = 1\nomit = ["a"]\n[tool.ruff]\nexclude = ["b"]', 'a'],
  ['setup.cfg', '[coverage:run]\r\nomit =\r\n  one\r\n  two\r\n[tool:pytest]\r\ntestpaths = b', 'one', 'two', 'b'],
  ['pyproject.toml', '[tool.coverage.paths]\n\nx = 1\nsource = ["a"]\n[tool.coverage.run]\nsource = ["b"]', 'b'],
  ['.coveragerc', '[paths]\n\nother = x\nsource = a\n[run]\nsource = b', 'b'],
  ['setup.cfg', '[coverage:paths]\r\nsource =\r\n  a\r\n[coverage:run]\r\nsource = b', 'b'],
  ['vitest.config.ts', "roots: [paths],\nsetup: [...paths]\nother: [paths]\nexclude: ['a']", 'a'],
  ['.gremlins.yaml', 'exclude-files: \r\n  -  "one two"\r\n  - three \r\n', 'one two', 'three', ...optional],
  ['.mocharc.yml', 'ignore: [one, two]\nother:\n  - three', 'one', 'two'],
  ['tox.ini', '[testenv]\ndeps = x[coverage]\nexclude = a'],
  ['pom.xml', surefire('<groups>  a b</groups>') + plugin('other', '<exclude>c</exclude>'), 'a b'],
  ['pom.xml', surefire('<includes>\n  <x>one</x>\n  <x>two</x>\n</includes><y>z</y>'), 'one', 'two'],
  ['pom.xml', surefire('<!-- Not now:\n<groups>a</groups> --><groups>slow</groups>'), 'slow'],
  ['build.gradle', "exclude 'a'\n    excludeTags('slow')\nexclude('b')", 'slow'],
  ['build.gradle.kts', 'excludeTags("slow")', 'slow'],
])('only the parts about tests are read in %s: %j', (file, text, ...values) => {
  expect(read(file, text).map(({ value }) => value)).toEqual(values);
});

test.each([
  ['# omit = a\nomit = b # omit = c\n// omit = d', 'b'],
  ['omit = a#b', 'a#b'],
  ['omit = ["one # two", \'b // c\', `d`]', 'one # two', 'b // c', 'd'],
  ['run.omit = one, two\nmy.omit = c\nvomit = d', 'one', 'two'],
  ['omit=[\n"a",\n"b"\n]', 'a', 'b'],
  ['omit = ["src/[id].ts", "b"], other = ["c"]', 'src/[id].ts', 'b'],
  ['omit = [one, two], other', 'one', 'two'],
  ['omit = a\nother = ["b"]', 'a'],
  ['omit = a\n  other = b', 'a'],
  ['  ignore:\n    - one\n    - two\n  other: c', 'one', 'two'],
  ["exclude: 'a'\n  }, other: 'b'", 'a'],
  ['omit = ["!a", " b!"]', 'a', ' b!'],
  ["addopts = -k 'not fee' -q 'x'", 'not fee'],
  ['addopts = -k   fee -q', 'fee'],
  ['addopts = "--ignore=one --deselect two"', 'one', 'two'],
  ['addopts = -k '],
  ['addopts = ["-k", "not fee", "-q"]', 'not fee'],
  ['runner = ["python", "-m", "pytest"]'],
  ['python -m pytest -m slow', 'slow'],
  ['python3.12  -m pytest'],
  ['python -x -m slow', 'slow'],
  ['source = python\nomit = a', 'python', 'a'],
])('the values of %j', (text, ...values) => {
  expect(read('pytest.ini', text).map(({ value }) => value)).toEqual(values);
});

test.each([
  ['pytest.ini', 'omit = a', 'omit leaves-out code'],
  ['.nycrc', '--ignore a', '--ignore leaves-out tests'],
  ['.nycrc', '-k a', '-k leaves-out tests'],
  ['pytest.ini', 'source = a', 'source takes code'],
  ['pytest.ini', 'source = !a', 'source leaves-out code'],
  ['.nycrc', 'spec: a', 'spec takes tests'],
  ['.nycrc', 'exclude: a', 'exclude leaves-out code'],
  ['pom.xml', plugin('jacoco-maven-plugin', '<include>a</include>'), 'include takes code'],
  ['vitest.config.ts', 'include: [a], coverage: {', 'include takes tests'],
  ['vitest.config.ts', 'coverage: { x: {}, include: [a] }', 'include takes code'],
  ['vitest.config.ts', 'coverage: { x: { y: 1 } }, include: [a]', 'include takes tests'],
  ['vitest.config.ts', '"coverage" :{}, include: [a]', 'include takes tests'],
  ['vitest.config.ts', 'coverage {} include: [a]', 'include takes tests'],
  ['vitest.config.ts', 'coverage x{} { y: {} } include: [a]', 'include takes tests'],
])('what %s chooses with %j', (file, text, expected) => {
  expect(read(file, text).map(({ key, way, about }) => `${key} ${way} ${about}`)).toEqual([expected]);
});

test('each value has its own line', () => {
  const text = '[project]\n# A long comment\n# of two lines.\n[tool.coverage.run]\nomit = [\n"a",\n\n"b",\n]\n';
  expect(read('pyproject.toml', text).map(({ line }) => line)).toEqual([6, 8]);
});
