import { describe, expect, it } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { isTestCode, statementsOf } from '../../../server/src/languages/code';
import { codeOf } from '../../../server/src/languages/tokens';
import { checkConstructs, functionNames, outlineOf } from './support';

const inClass = (members: string) => `namespace Shop;\nclass A { ${members} }`;

describe('the C# scan', () => {
  it.each<[string, ...string[]]>([
    ['[Fact(Skip = "why")] void a() {}', 'skip Fact(Skip = "why") | A > a | why'],
    ['[Xunit.TheoryAttribute(Skip = Why)] void a(int n) {}', 'skip Xunit.TheoryAttribute(Skip = Why) | A > a'],
    [
      '[Fact(Skip = "why", SkipUnless = nameof(Up))] void a() {}',
      'skip? Fact(Skip = "why", SkipUnless = nameof(Up)) | A > a | why',
    ],
    [
      '[Theory, InlineData(1), InlineData(2, Skip = @"a ""b""")] void a(int n) {}',
      'skip InlineData(2, Skip = @"a ""b""") | A > a | a "b"',
    ],
    ['[Fact] void a() { Assert.SkipUnless(up, "why"); }', 'skip? Assert.SkipUnless(up, "why") | A > a | why'],
    ['[SkippableFact] void a() { Skip.If(true, $"no {x}"); }', 'skip Skip.If(true, $"no {x}") | A > a | no {x}'],
    ['[Test, Ignore("why")] void a() {}', 'skip Ignore("why") | A > a | why'],
    ['[Test][Explicit] void a() {}', 'skip Explicit | A > a'],
    ['[TestCase(1, Ignore = "why")] void a(int n) {}', 'skip TestCase(1, Ignore = "why") | A > a | why'],
    ['[Test, Platform("Win", Reason = "why")] void a() {}', 'skip? Platform("Win", Reason = "why") | A > a | why'],
    ['[Test] void a() { if (x) Assert.Ignore("why"); }', 'skip? Assert.Ignore("why") | A > a | why'],
    ['[Test] void a() { if (x) return; Assert.Ignore(); }', 'skip? Assert.Ignore() | A > a'],
    ['[SetUp] void up() { Assume.That(false, Is.EqualTo(ci)); }', 'skip? Assume.That(false, Is.EqualTo(ci)) | A'],
    ['[TestClass, Ignore] class B {}', 'skip Ignore | A > B'],
    ['[TestMethod] void a() => Assert.Inconclusive("""why""");', 'skip Assert.Inconclusive("""why""") | A > a | why'],
    [
      '[TestMethod, OSCondition(OperatingSystems.Linux)] void a() {}',
      'skip? OSCondition(OperatingSystems.Linux) | A > a',
    ],
    ['static void Need() { throw new SkipException("why"); }', 'skip? new SkipException("why") | A.Need | why'],
  ])('finds %s', (members, ...expected) => checkConstructs('A.cs', inClass(members), expected));

  it('takes an attribute that sets Skip for a helper of the tests that carry it', () =>
    checkConstructs(
      'A.cs',
      'class UnixFactAttribute : FactAttribute { public UnixFactAttribute() { if (windows) Skip = "why"; } }\nclass Page { Page() { Skip = 0; } }',
      ['skip? Skip = "why" | UnixFact | why'],
    ));

  it.each([
    '[Fact] void a() { var s = "[Ignore]"; rows.Skip(1); map.Ignore(); /* Assert.Ignore(); */ }',
    '[Ignore] public int Id { get; set; } [Ignore] void Map() {} [Ignore] class Row {}',
    '[Fact(Skip = null, Explicit = false)] void a() {}',
  ])('finds nothing in %s', (members) => checkConstructs('A.cs', inClass(members), []));

  it('changes a fingerprint with the condition', async () => {
    const print = async (value: string) =>
      (await outlineOf('A.cs', inClass(`const bool Up = ${value}; [Test] void a() { if (!Up) Assert.Ignore(); }`)))
        .constructs[0].fingerprint;
    expect(await print('true')).not.toBe(await print('false'));
  });

  it('names methods, constructors and properties by their classes', async () => {
    const source = inClass('A() {} int Sum => 1; struct B { void Add<T>(T one) {} }');
    expect(await functionNames('A.cs', source)).toEqual(['A.A', 'A.Sum', 'A.B.Add']);
  });
});

it.each([
  ['a(@"c:\\", "//") // gone', 'a ( @"c:\\" , "//" )'],
  ['@"a ""b"" //" + "" + @""', '@"a ""b"" //" + "" + @""'],
  ['$"{(a ? "//" : "}")} {{" /* gone */ + b', '$"{(a ? "//" : "}")} {{" + b'],
  ['"""\n " // kept\n""" + \'"\' + @class', '"""\n " // kept\n""" + \'"\' + @ class'],
  ["#region Ann's\n#if DEBUG\na;", '#if DEBUG a ;'],
])('reads the tokens of %j', (source, expected) => expect(codeOf('A.cs', source)).toBe(expected));

it('tells the statements that run', () => {
  const source = `using System;
namespace Shop;
enum Coin {
  One = 1
}
interface ITill {
  int Sum();
}
class Till {
  void Open() {
    using var drawer = Drawer();
    Pay(1,
      2);
  }
}`;
  const running = statementsOf('A.cs', new SourceText(source)).filter(({ runs }) => runs);
  expect(running.map(({ lines }) => lines.join())).toEqual(['10', '11', '12,13']);
});

it.each([
  ['Shop.Tests/Fakes/Clock.cs', true],
  ['src/Shop.UnitTests/Clock.cs', true],
  ['src/TillTests.cs', true],
  ['src/Contests/Prize.cs', false],
  ['Shop.Tests/tool.py', false],
])('%s is test code: %s', (file, expected) => expect(isTestCode(file)).toBe(expected));
