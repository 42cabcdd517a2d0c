import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { MovedCode, unitAround, unitOf, unitsTouching } from '../../../server/src/results/moved-code';
import { rangeOf, unmarked, versionOf, withMarks } from './support';

test.for([
  ['«a();»b(); c();', 'a', 'a', 'a'],
  ['a();«b();» c();', 'b', 'b', 'b'],
  ['a();«»b(); c();', 'b', 'b', 'b'],
  ['a«»();b(); c();', 'a', 'a', 'a'],
  ['a();b();« »c();', undefined, '', undefined],
  ['« »a();', undefined, '', undefined],
  ['a«();b(); c»();', undefined, 'abc', 'c'],
])('%s lies in %s, touches "%s", and as a whole line belongs to %s', async ([marked, around, touching, ofLine]) => {
  const [version, range] = [await versionOf('a.js', marked), rangeOf(marked)];
  const [exact, line] = ['x', null].map((replacement) => unitOf(version, { range, replacement })?.name);
  const touched = unitsTouching(version, range).map(({ name }) => name);
  expect([unitAround(version, range)?.name, exact, touched.join(''), line]).toEqual([around, around, touching, ofLine]);
});

/** `«…»` marks the mutant before and today. Today's code has no marks if the mutant must not be found there. */
function check(from, to, before, today, replacement, respelled = replacement) {
  const site = new MovedCode(from, to).site({ range: rangeOf(before), replacement });
  expect(site && [withMarks(to.text.text, site.range), site.replacement]).toEqual(
    today.includes('«') ? [today, respelled] : null,
  );
}

test.for([
  ['no edit, even over several units', '«a(); b();»', '«a(); b();»'],
  ['an edit, over several units', '«a(); b();»', ' a(); b();'],
  ['an edit above', 'a(); b("x«y»");', 'a(100); b("x«y»");'],
  ['an edit to its function', 'function f(a) { return «a» + 1; }', 'function f(a) { return a + 2; }'],
  ['a new name for its function', 'function f(a) { return «a»; }', 'function g(a) { return a; }'],
  ['an edit above two equal statements', 'a(1); a(«1»);', 'b(); a(1); a(«1»);'],
  ['the loss of one of two equal statements', 'a(1); a(«1»);', 'a(1);'],
  ['a new layout', 'function f(a){return a«+»1}', '\nfunction f(b) {\n  return b «+» 1;\n}'],
])('a result follows its code or is dropped, after %s', async ([, before, today]) => {
  check(await versionOf('a.js', before), await versionOf('a.js', today), before, today, 'x');
});

test('a mutant known only by its line gets the whole of its new line', async () => {
  const [before, today] = ['«a(); b();»', 'z();\n  «b(); c();»\n'];
  check(await versionOf('a.js', before), await versionOf('a.js', today), before, today, null);
});

test('a unit that only the other version has stands for itself', async () => {
  const today = await versionOf('a.js', 'b();');
  expect(new MovedCode(await versionOf('a.js', 'a();'), today).unit(today.units[0])).toBe(today.units[0]);
});

/** A file that is one unit, with the same digest as every other. */
function alone(file, marked) {
  const text = new SourceText(unmarked(marked));
  return { file, text, units: [{ start: 0, end: text.text.length, name: '', digest: '' }] };
}

test.for([
  ['x = «({ a: 1 })»;', 'x = «( {\n a: 1,\n} )»;'],
  ['if (a) «{ g(a) }»', 'if (a) «{\n  g(a);\n}»'],
  ['«g(a);» h()', '«g( a );» h()'],
  ['«g(a);» h()', '«g(a)»\n;h()'],
  ['x = «(a + 1)» * b', 'x =  «a + 1» * b'],
  ['!«( a )»', '!«a»'],
  ['g(«a»)', 'g( «a» )'],
  ['«a + b * c + d»', '«a + (b * c) + d»'],
  ['if ( «(a) && (b)») c', 'if (a && b) c'],
  ['g(«(a) && (b)»)', 'g(\n «(a) && (b)»\n)'],
  ['return («a»)', 'return «a»'],
  ['if («(a) && b») c', 'if (a && b) c'],
  ['«a && b» || c', 'a && (b || c)'],
  ['x = "a«b"»', 'x =  "ab"'],
  ['x = «"a»b"', 'x =  "ab"'],
  ['if (a) «{}» g()', 'if (a) {}  g()'],
  ['if (a) «{}»', 'if (a)  {}'],
  ['«(»a)()', '(a) ()'],
  ['«a» + b', 'a + b + c'],
])('the brackets at the edges of %j are followed into %j', ([before, today]) => {
  check(alone('a.js', before), alone('a.js', today), before, today, 'x');
});

test.for([
  ['a.js', '(a) => «a.a + a?.a»', '(b) => «b.a + b?.a»', 'a.a - a?.a', 'b.a - b?.a'],
  ['a.js', '(...a) => «[...a]»', '(...b) => «[...b]»', 'a', 'b'],
  ['a.js', '(a) => «!a» && { a: 1 }', '(b) => «!b» && { a: 1 }', 'a', 'b'],
  ['a.rs', '|a| «m::a(a)»', '|b| «m::a(b)»', '!m::a(a)', '!m::a(b)'],
  ['a.js', '«g(a,\n 1)»', '«g(a, 1)»', 'g(a,\n 2)', 'g(a,\n 2)'],
  ['a.py', '«g(a,\n 1)»', '«g(a, 1)»', 'g(a, 2)', 'g(a, 2)'],
  ['a.py', '«g(a,\n 1)»', '«g(long,\n 1)»', 'g(a,\n 2)', 'g(long,\n 2)'],
  ['a.py', '«g(a,\n 1)»', 'g(a,\n   1)', 'g(a,\n 2)', null],
])('in %s, the replacement of %j is made to fit %j', ([file, before, today, replacement, respelled]) => {
  check(alone(file, before), alone(file, today), before, today, replacement, respelled);
});

test.for([
  ['«a(); b();»', 'a(); b();', ['a(); b();']],
  ['«a(); b(); c();»', 'c(); a(); b(1);', ['a();', 'c();']],
  ['«a()»\nb()', 'a();\nb();', ['a();']],
  ['a(«1); b(2»); c();', ' a(1);  b(2); c();', ['1);', 'b(2']],
  ['z(); a(«1, 2»);', 'z(); a( 1,2 );', ['1,2']],
  ['a("x«y»");', 'a( "xy" );', ['']],
])('of the listed code %j, what is left in %j is %j', async ([before, today, expected]) => {
  const moved = new MovedCode(await versionOf('a.js', before), await versionOf('a.js', today));
  expect(moved.ranges(rangeOf(before)).map(({ start, end }) => end >= start && today.slice(start, end))).toEqual(
    expected,
  );
});
