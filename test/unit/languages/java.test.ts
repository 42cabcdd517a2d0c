import { describe, expect, it } from 'vitest';
import { checkConstructs, functionNames } from './support';

const inClass = (members: string) => `import static org.junit.jupiter.api.Assumptions.*;\nclass A { ${members} }`;

describe('the Java scan', () => {
  it.each<[string, ...string[]]>([
    [inClass('@Test @Disabled void a() {}'), 'skip @Disabled | A > a'],
    [inClass('@org.junit.Ignore("why") @Test public void a() {}'), 'skip @org.junit.Ignore("why") | A > a | why'],
    [inClass('@Nested @Disabled(value = "why") class B {}'), 'skip @Disabled(value = "why") | A > B | why'],
    [
      inClass('@Test @EnabledOnOs(value = MAC, disabledReason = "why") void a() {}'),
      'skip? @EnabledOnOs(value = MAC, disabledReason = "why") | A > a | why',
    ],
    [inClass('@Test(enabled = false) void a() {}'), 'skip @Test(enabled = false) | A > a'],
    [inClass('@Test void a() { assumeTrue(up, () -> "why"); }'), 'skip? assumeTrue(up, () -> "why") | A > a | why'],
    [
      inClass('@Test void a() { Assume.assumeTrue("why", false); }'),
      'skip Assume.assumeTrue("why", false) | A > a | why',
    ],
    [inClass('@Test void a() { if (x) abort(); }'), 'skip? abort() | A > a'],
    [inClass('@BeforeEach void up() { assumeFalse(ci); }'), 'skip? assumeFalse(ci) | A'],
    [
      inClass('static void need() { throw new SkipException("why"); }'),
      'skip? throw new SkipException("why"); | A.need | why',
    ],
  ])('finds %s', (source, ...expected) => checkConstructs('A.java', source, expected));

  it.each([
    inClass('/** @Disabled */ @Test void a() { String s = "@Disabled"; list.stream().skip(1); request.abort(); }'),
    'import androidx.room.Ignore;\nclass A { @Ignore A() {} }',
    'class A { void a() { abort(); sts.assumeRole(); } }',
  ])('finds nothing in %s', (source) => checkConstructs('A.java', source, []));

  it('lists methods with their class', async () => {
    expect(await functionNames('A.java', 'class A { A() {} void b() {} record C() { int d() {} } }')).toEqual([
      'A.A',
      'A.b',
      'A.C.d',
    ]);
  });
});
