import { describe, expect, it } from 'vitest';
import { constructTestId } from '../../../server/src/languages/titles';
import type { ReportedTest } from '../../../server/src/model/facts';
import { memoryFiles } from '../../support/memory-files';
import { outlineOf } from '../languages/support';
import { describePlace, locatorFor, skipped } from './tests-support';

async function checkPlaces(
  contents: Record<string, string>,
  cases: [ReportedTest, string | RegExp][],
  reportFolder = '',
) {
  const files = memoryFiles(contents);
  const locator = locatorFor(files, reportFolder);
  const found = [];
  for (const [test] of cases) found.push(describePlace(files, await locator.place(test)));
  const shown = cases.map(([, place], index) =>
    place instanceof RegExp && place.test(found[index]) ? place : found[index],
  );
  expect(shown).toEqual(cases.map(([, place]) => place));
}

const marked = (name: string, language: string | null) =>
  skipped(name, { language, marker: { component: 'db', test: name }, reason: 'no db' });

describe('namesakes', () => {
  const skip = "it.skip('adds', () => {});";

  it('are never chosen between', () =>
    checkPlaces({ 'a.test.js': skip, 'b.test.ts': skip }, [
      [skipped(' adds'), /^Several tests .*\(a\.test\.js:1, b\.test\.ts:1\)\. Rename/],
    ]));

  it('yield to the one that has a skip construct', () =>
    checkPlaces({ 'a.test.js': "it('adds', () => {});", 'b.test.js': skip }, [
      [skipped(' adds'), 'b.test.js::adds @1 it.skip [it.skip]'],
    ]));

  it("yield to the one in the report's own project", () =>
    checkPlaces(
      { 'a/x.test.js': skip, 'b/x.test.js': "it('adds', () => {});" },
      [[skipped(' adds'), "b/x.test.js::adds @1 'adds' []"]],
      'b/reports',
    ));

  it('in one file get ids of their own, by line, by turn and in the scan', async () => {
    const source = `${skip}\n${skip}`;
    const [first, second] = ['a.test.js::adds @1 it.skip [it.skip]', 'a.test.js::adds #2 @2 it.skip [it.skip]'];
    const again = skipped(' adds');
    await checkPlaces({ 'a.test.js': source }, [
      [skipped('adds', { titles: ['adds'], path: 'a.test.js', line: 2 }), second],
      [again, first],
      [again, first],
      [skipped(' adds'), second],
    ]);
    const outline = await outlineOf('a.test.js', source);
    expect(outline.constructs.map((construct) => constructTestId('a.test.js', outline, construct))).toEqual([
      'a.test.js::adds',
      'a.test.js::adds #2',
    ]);
  });

  it('in one file that may or may not skip are not chosen between', () =>
    checkPlaces({ 'a.test.js': "it.skipIf(a)('adds', f);\nit.skipIf(b)('adds', f);" }, [
      [skipped(' adds'), /^Several/],
    ]));

  it('whose titles are made at run time are not chosen between', () =>
    checkPlaces({ 'a.test.js': "it.skip.each(a)('adds %i', f);\nit.skip.each(b)('adds %i', f);" }, [
      [skipped(' adds 1'), /^Several/],
    ]));

  it('give a pass to the one that is not always skipped, and no file when they are equal', async () => {
    const run = "it('adds', () => {});";
    const pass = skipped(' adds', { outcome: 'passed' });
    expect(await locatorFor(memoryFiles({ 'a.test.js': skip, 'b.test.js': run })).fileOf(pass)).toBe('b.test.js');
    expect(await locatorFor(memoryFiles({ 'a.test.js': run, 'b.test.js': run })).fileOf(pass)).toBeNull();
  });
});

it('says why a test has no place', () =>
  checkPlaces({ 'a.test.js': "it.skip('adds', f);" }, [
    [skipped('adds', { path: '/ci/gone.test.js' }), /gone\.test\.js, is not in this project.*\[paths\]/],
    [skipped('renamed', { group: 'a.test.js' }), /^No test in a\.test\.js has this name\. Run the tests again/],
    [skipped('renamed'), /^No test in the source/],
  ]));

describe('JavaScript', () => {
  const vitest = (name: string, more = {}) => skipped(name, { group: 'a.test.ts', suites: ['a.test.ts'], ...more });

  it('fills in titles that are made at run time', () =>
    checkPlaces(
      {
        'a.test.ts': [
          "describe.each(rows)('in $zone.name', () => { it.skip(`costs ${n} > 0`, f); });",
          "describe(Cart.name, () => { it.skip('adds ' + n, f); });",
          "describe('table', () => { for (const row of rows) it.skip(row.name, f); it('plain', f); });",
          "function shared() { it.skip('behaves', f); }",
        ].join('\n'),
      },
      [
        [vitest('in home > costs 5 > 0'), 'a.test.ts::in home > costs 5 > 0 @1 it.skip [it.skip]'],
        [skipped('in home costs 5 > 0'), 'a.test.ts::in home > costs 5 > 0 @1 it.skip [it.skip]'],
        [vitest('Cart > adds 2'), 'a.test.ts::Cart > adds 2 @2 it.skip [it.skip]'],
        [vitest('table > any'), 'a.test.ts::table > any @3 it.skip [it.skip]'],
        [skipped('table any'), 'a.test.ts::table > any @3 it.skip [it.skip]'],
        [vitest('table > plain'), "a.test.ts::table > plain @3 'plain' []"],
        [vitest('x > y > behaves'), 'a.test.ts::x > y > behaves @4 it.skip [it.skip]'],
      ],
    ));

  it('accounts for a helper in another file, and for an alias that is imported', () =>
    checkPlaces(
      {
        'a.test.ts':
          "import { onLinux } from './test/other'; describe('db', () => {\nit('stores', (ctx) => { need(ctx); });\nonLinux('mounts', () => {}); });",
        'test/need.ts': 'export function need(ctx) { check(ctx); }\nfunction check(ctx) { ctx.skip(why); }',
        'test/other.js': 'export function other(ctx) { ctx.skip(); }\nexport const onLinux = it.skipIf(!linux);',
      },
      [
        [vitest('db > stores'), "a.test.ts::db > stores @2 'stores' [test/need.ts ctx.skip]"],
        [marked('db > stores', 'typescript'), "a.test.ts::db > stores @2 'stores' [test/need.ts ctx.skip]"],
        [marked('stores', null), "a.test.ts::db > stores @2 'stores' [test/need.ts ctx.skip]"],
        [vitest('db > mounts'), "a.test.ts::db > mounts @3 'mounts' [test/other.js onLinux]"],
      ],
    ));

  it('marks the construct whose reason was reported, and accounts for the others', () =>
    checkPlaces({ 'a.test.ts': "it('a', (t) => {\nif (x) t.skip('no x');\nif (y) t.skip(`no ${y}, sorry`);\n});" }, [
      [vitest('a', { reason: 'no disk, sorry' }), 'a.test.ts::a @3 t.skip(`no ${y}, sorry`) [t.skip, t.skip]'],
    ]));

  it('blames only for the tests outside it', () =>
    checkPlaces({ 'a.test.ts': "describe.only('s', () => { it('a', f); });\nit('b', f);\nit.skip('c', f);" }, [
      [vitest('s > a'), "a.test.ts::s > a @1 'a' []"],
      [vitest('b'), "a.test.ts::b @2 'b' [describe.only]"],
      [vitest('c'), 'a.test.ts::c @3 it.skip [it.skip]'],
    ]));
});

describe('Rust', () => {
  const slow = '#[cfg(test)] mod tests { #[test] #[ignore] fn slow() {} }';
  const workspace = {
    'a/Cargo.toml': '[package]\nname = "my-a"',
    'a/src/lib.rs': slow,
    'a/src/main.rs': slow,
    'a/src/store/mod.rs': slow,
    'a/tests/it/main.rs': 'mod db;',
    'a/tests/it/db.rs': '#[rstest] #[ignore] fn rows() {}\n#[test] fn stores() { kit::need_db(); }',
    'b/Cargo.toml': '[package]\nname = "b"',
    'b/src/lib.rs': `${slow}\npub fn need_db() { eprintln!("CI-SKIP component=db test={t} reason={r}"); }`,
  };
  const ignored = (file: string) => `${file}::tests > slow @1 #[ignore] [#[ignore]]`;

  it('gives one id to what cargo, nextest and a marker call a test', () =>
    checkPlaces(workspace, [
      [
        skipped('store::tests::slow', { group: 'Running unittests src\\lib.rs (target\\debug\\deps\\my_a-1f.exe)' }),
        ignored('a/src/store/mod.rs'),
      ],
      [skipped('store::tests::slow', { group: 'my-a' }), ignored('a/src/store/mod.rs')],
      [marked('store::tests::slow', 'rust'), ignored('a/src/store/mod.rs')],
    ]));

  it('tells crates and their binaries apart', () =>
    checkPlaces(workspace, [
      [
        skipped('tests::slow', { group: 'Running unittests src/main.rs (target/debug/deps/my_a-1f)' }),
        ignored('a/src/main.rs'),
      ],
      [skipped('tests::slow', { group: 'my-a' }), ignored('a/src/lib.rs')],
      [skipped('tests::slow', { group: 'my-a::bin/my-a' }), ignored('a/src/main.rs')],
      [skipped('tests::slow', { group: 'b' }), ignored('b/src/lib.rs')],
      [skipped('db::rows::case_1', { group: 'my-a::it' }), 'a/tests/it/db.rs::rows > case_1 @1 #[ignore] [#[ignore]]'],
      [marked('db::stores', 'rust'), 'a/tests/it/db.rs::stores @2 stores [b/src/lib.rs eprintln!]'],
      [marked('tests::slow', 'rust'), /^Several/],
      [skipped('tests::slow', { group: 'gone' }), /^No test/],
    ]));

  it('does not take a test of another module for one that is gone', () =>
    checkPlaces({ 'src/store.rs': slow, 'src/lib.rs': slow }, [
      [skipped('gone::tests::slow', { language: 'rust' }), /^No test/],
    ]));

  it('finds a test in a file that a path attribute names', () =>
    checkPlaces({ 'src/lib.rs': '#[path = "checks.rs"] mod inner;', 'src/checks.rs': slow }, [
      [skipped('inner::tests::slow', { language: 'rust' }), ignored('src/checks.rs')],
    ]));

  it('places a doctest only on an example', () =>
    checkPlaces({ 'src/lib.rs': '//! ```ignore\n//! ```\nfn a() {}' }, [
      [skipped('src/lib.rs - (line 1)'), 'src/lib.rs::(doctest) @1 //! ```ignore []'],
      [skipped('src/lib.rs - a (line 3)'), /^No test/],
    ]));
});

describe('Go', () => {
  const module = {
    'go.mod': 'module m',
    'a/a_test.go': [
      'package a',
      'func TestTable(t *testing.T) {',
      '  for _, c := range first { t.Run(c.name, func(t *testing.T) { t.Skip("one") }) }',
      '  for _, c := range second { t.Run(c.name, func(t *testing.T) { t.Skip("two") }) }',
      '}',
      'func TestSuite(t *testing.T) { suite.Run(t, new(Db)) }',
      'func TestShared(t *testing.T) { conformance(t) }',
      'func FuzzA(f *testing.F) { f.Fuzz(func(t *testing.T, n int) { if n < 0 { t.Skip() } }) }',
    ].join('\n'),
    'a/db_test.go': 'package a\nfunc (s *Db) TestStores() { s.T().Skip() }',
    'a/shared.go': 'package a\nfunc conformance(t *testing.T) { t.Run("x", func(t *testing.T) { t.Skip("no db") }) }',
  };
  const inPackage = (name: string, more = {}) => skipped(name, { group: 'm/a', language: 'go', ...more });

  it('finds subtests by the logged line, and else stays in the test around them', () =>
    checkPlaces(module, [
      [
        inPackage('TestTable/x', { logged: [{ path: 'a_test.go', line: 4, message: 'two' }] }),
        'a/a_test.go::TestTable > x @4 t.Skip("two") [t.Skip]',
      ],
      [inPackage('TestTable/x'), /^a\/a_test\.go::TestTable > x @2 TestTable/],
      [inPackage('TestSuite/TestStores'), 'a/db_test.go::TestSuite > TestStores @2 s.T().Skip() [s.T().Skip]'],
      [marked('TestShared/x', 'go'), 'a/a_test.go::TestShared > x @7 TestShared [a/shared.go t.Skip]'],
      [inPackage('FuzzA/seed#0'), 'a/a_test.go::FuzzA > seed#0 @8 t.Skip() [t.Skip]'],
      [inPackage('TestTable', { group: 'm/b' }), /^No test/],
    ]));
});

describe('Python', () => {
  const project = {
    'v1.2/base.py': 'class Base:\n  @pytest.mark.skip\n  def test_a(self): pass',
    'v1.2/test_x.py': 'class TestB(Base):\n  pass\ndef test_c(n): pass\n@needs_gpu\ndef test_d(): pass',
    'v1.2/conftest.py': '@pytest.fixture(autouse=True)\ndef db():\n  if not up: pytest.skip("no db")',
    'other/conftest.py': '@pytest.fixture(autouse=True)\ndef db():\n  if not up: pytest.skip("no db")',
    'other/test_x.py': 'def test_e(): pass',
    'marks.py': 'needs_gpu = pytest.mark.skipif(no_gpu, reason="no gpu")',
  };

  it('places inherited tests, markers, and skips from other files', () =>
    checkPlaces(project, [
      [
        skipped('test_a', { group: 'v1.2.test_x.TestB', logged: [{ path: '/ci/v1.2/base.py', line: 2, message: '' }] }),
        'v1.2/test_x.py::TestB > test_a @1 TestB [v1.2/base.py pytest.mark.skip]',
      ],
      [
        marked('v1.2/test_x.py::test_c[a.b] (call)', 'python'),
        'v1.2/test_x.py::test_c[a.b] @3 test_c [v1.2/conftest.py pytest.skip]',
      ],
      [marked('test_c[a.b]', 'python'), 'v1.2/test_x.py::test_c[a.b] @3 test_c [v1.2/conftest.py pytest.skip]'],
      [
        skipped('test_d', { group: 'v1.2.test_x', reason: 'no gpu' }),
        'v1.2/test_x.py::test_d @5 test_d [marks.py pytest.mark.skipif]',
      ],
    ]));
});

describe('Java', () => {
  const project = {
    'src/test/java/p/ATest.java': [
      '@Disabled @DisplayName("The A") class ATest extends Base {',
      '  @Test @DisplayName("adds up") void adds() {}',
      '  @ParameterizedTest void adds(int n) {}',
      '}',
    ].join('\n'),
    'src/test/java/q/ATest.java': 'class ATest { @Test void adds() {} }',
  };
  const place = (rest: string) => `src/test/java/p/ATest.java::ATest${rest} [@Disabled]`;
  const inClass = (name: string, group = 'p.ATest') => skipped(name, { group, language: 'java' });

  it('reads the names that Surefire, Gradle and markers give', () =>
    checkPlaces(project, [
      [inClass('adds'), place(' > adds @2 adds')],
      [inClass('adds()'), place(' > adds @2 adds')],
      [inClass('adds up', 'The A'), place(' > adds @2 adds')],
      [marked('p.ATest#adds', 'java'), place(' > adds @2 adds')],
      [inClass('adds(int)[1]'), place(' > adds[1] #2 @3 adds')],
      [inClass(''), place(' @1 @Disabled')],
      [inClass('inherited()'), place(' > inherited @1 @Disabled')],
    ]));
});

describe('Gherkin', () => {
  const project = {
    'a.feature':
      'Feature: Pay\n Background:\n Scenario: By card\n  """\n  Scenario: Cash\n  """\n Scenario: By card - abroad\n Rule: Limits\n Scenario Outline: Over <n>\n Examples: big',
    'b.feature': '# language: de\nFunktionalität: Zahlen\n Szenario: Bar',
  };
  const inFeature = (name: string, group = 'Pay') => skipped(name, { group, language: 'java' });

  it('reads rules, outlines and other spoken languages', () =>
    checkPlaces(project, [
      [inFeature('By card - abroad'), 'a.feature::Pay > By card - abroad @7 Scenario: By card - abroad []'],
      [
        inFeature('Limits - Over <n> - big - #1.2'),
        'a.feature::Pay > Limits > Over <n> - big - #1.2 @9 Scenario Outline: Over <n> []',
      ],
      [inFeature('Over 50'), 'a.feature::Pay > Limits > Over 50 @9 Scenario Outline: Over <n> []'],
      [inFeature('Bar', 'Zahlen'), 'b.feature::Zahlen > Bar @3 Szenario: Bar []'],
      [inFeature('Cash'), /^No test/],
    ]));
});
