import { describe, expect, it } from 'vitest';
import { checkConstructs, functionNames, outlineOf } from './support';

const inPackage = (code: string) => `package a\nimport "testing"\n${code}\n`;
const inTest = (body: string) => inPackage(`func TestA(t *testing.T) {\n${body}\n}`);

describe('the Go scan', () => {
  it.each<[string, ...string[]]>([
    [inTest('t.Skip("why")'), 't.Skip t.Skip("why") | TestA | why'],
    [inTest('t.Skip("\\U0001F600 \\u00e9")'), 't.Skip t.Skip("\\U0001F600 \\u00e9") | TestA | 😀 é'],
    [inTest('if x { t.Skipf(`no %s`, y) }'), 't.Skip? t.Skipf(`no %s`, y) | TestA | no %s'],
    [inTest('if x { return }\nt.SkipNow()'), 't.Skip? t.SkipNow() | TestA'],
    [inTest('t.Run("a b/c", func(st *testing.T) { st.Skip() })'), 't.Skip st.Skip() | TestA > a_b > c'],
    [inTest('t.Run("a", f)\nt.Run("a", func(t *testing.T) { t.Skip() })'), 't.Skip t.Skip() | TestA > a#01'],
    [inTest('if testing.Short() { return }'), 'testing.Short? testing.Short() | TestA'],
    [
      inPackage('func TestAll(t *testing.T) { suite.Run(t, &Db{}) }\nfunc (s *Db) TestA() { s.T().Skip() }'),
      't.Skip s.T().Skip() | TestAll > TestA',
    ],
    [inPackage('func need(tb testing.TB) { tb.Skip() }'), 't.Skip? tb.Skip() | need'],
    [inPackage('func (s *Db) TestA() { s.T().Skip() }'), 't.Skip s.T().Skip() | Db > TestA'],
    [
      'package a\nimport tt "testing"\nfunc TestMain(m *tt.M) { if tt.Short() { return } }',
      'testing.Short? tt.Short() | TestMain',
    ],
    [
      'package a\nimport . "github.com/onsi/ginkgo/v2"\nvar _ = It("a", func() { Skip("why") })',
      't.Skip? Skip("why") |  | why',
    ],
    ['//go:build integration\n\npackage a', 'build-tag? //go:build integration |'],
    [
      '// Licence.\n\n//go:build linux && (e2e || slow)\n// +build linux,e2e\n\npackage a',
      'build-tag? //go:build linux && (e2e || slow) |',
    ],
    ['// +build linux,e2e slow\n\npackage a', 'build-tag? // +build linux,e2e slow |'],
  ])('finds %s', (source, ...expected) => checkConstructs('a_test.go', source, expected));

  it.each([
    inTest('// t.Skip()\ns := "t.Skip()"\nr.Skip(2)\nq := query.Skip(n)\ndec.Skip()\nif t.Skipped() {}\nname.Short()'),
    inPackage('func read(t *Tokenizer) { t.Skip() }'),
    '//go:build linux && !race\n\npackage a',
    '//go:build !integration\n\npackage a',
    '//go:build go1.22 || e2e\n\npackage a',
    '//go:build !(windows && e2e)\n\npackage a',
    'package a\n\n//go:build integration\n',
  ])('finds nothing in %s', (source) => checkConstructs('a_test.go', source, []));

  it('leaves a build tag outside tests alone', () => checkConstructs('a.go', '//go:build tools\n\npackage a', []));

  it('makes one construct of a skip and the testing.Short that guards it', async () => {
    const source = inTest('if testing.Short() || ci { t.Skip("slow") }\nif db == nil { t.Skip("no db") }');
    const { constructs } = await outlineOf('a_test.go', source);
    expect(constructs.map(({ pattern, alsoMatches }) => [pattern, alsoMatches])).toEqual([
      ['t.Skip', 'testing.Short'],
      ['t.Skip', undefined],
    ]);
  });

  it('lists functions with their receiver', async () => {
    const source = inPackage('func a() { _ = func() {} }\nfunc (s *Store[T]) Pop() {}');
    expect(await functionNames('a.go', source)).toEqual(['a', 'Store.Pop']);
  });
});
