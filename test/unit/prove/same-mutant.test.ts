import { expect, test } from 'vitest';
import { blockTwinOf, twinOf } from '../../../server/src/results/same-mutant';
import { rangeOf, versionOf, withMarks } from '../results/support';

const version = async (file: string, code: string | null) => (code === null ? null : versionOf(file, code));

/** `«…»` marks today's mutant, which moves the boundary. Gives its twin's file and change. */
async function twin(before: string | null, marked: string, other: [string | null, string | null] = [null, null]) {
  const [start, end] = [marked.indexOf('«'), marked.indexOf('»') - 1];
  const today = await version('a.js', marked.replace(/[«»]/g, ''));
  const site = { range: { start, end }, replacement: today.text.slice({ start, end }).replace('>', '>=') };
  const others = [{ before: await version('b.js', other[0]), today: await version('b.js', other[1]) }];
  const found = twinOf({ before: await version('a.js', before), today }, site, others);
  return found && `${found.version.file}: ${found.version.text.slice(found.site.range)} → ${found.site.replacement}`;
}

const fee = 'function fee(total) {\n  if (total > 50) return 0;\n  return 5;\n}\n';
const same = 'a.js: total > 50 → total >= 50';

test.for<[string, string, string | null]>([
  ['a renamed parameter', 'function fee(cents) {\n  if («cents > 50») return 0;\n  return 5;\n}\n', same],
  ['a new layout', 'function fee(total) { if (\n«total > 50»\n) { return 0 } return 5 }', same],
  ['a renamed function', 'function cost(total) {\n  if («total > 50») return 0;\n  return 5;\n}\n', same],
  ['an edit elsewhere in the function', 'function fee(total) {\n  if («total > 50») return 0;\n  return 7;\n}\n', same],
  ['both', 'function fee(cents) {\n  log();\n  if («cents > 50») return 0;\n  return 7;\n}\n', same],
  [
    'an extracted function',
    'function fee(total) {\n  return isFree(total) ? 0 : 5;\n}\nfunction isFree(total) {\n  return «total > 50»;\n}\n',
    same,
  ],
  ['another constant', 'function fee(total) {\n  if («total > 60») return 0;\n  return 5;\n}\n', null],
  [
    'another constant beside an operator',
    'function fee(total) {\n  if (total «>» 60) return 0;\n  return 5;\n}\n',
    null,
  ],
  [
    'an edit away from an operator',
    'function fee(sum) {\n  if (sum «>» 50) return 0;\n  return 7;\n}\n',
    'a.js: > → >=',
  ],
  ['a copy of the function', `${fee}function cost(total) {\n  if («total > 50») return 0;\n  return 5;\n}\n`, null],
  [
    'a second copy in the function',
    'function fee(total) {\n  if (total > 50) return 0;\n  return «total > 50» ? 1 : 5;\n}\n',
    null,
  ],
])('after %s', async ([, marked, expected]) => {
  expect(await twin(fee, marked)).toBe(expected);
});

test('a function that has moved from another file has its twin there, and a copy of one has none', async () => {
  const marked = fee.replace('total > 50', '«total > 50»');
  expect([await twin(null, marked, [fee, null]), await twin(null, marked, [fee, `${fee}// Edited.`])]).toEqual([
    same.replace('a', 'b'),
    null,
  ]);
});

test('a field that is renamed with its declaration keeps its twin, and another field has none', async () => {
  const box = (fields: string, use: string) => `class Box {\n  ${fields}\n  big() {\n    return ${use};\n  }\n}\n`;
  const before = box('size = 1; weight = 2;', 'this.size > 9');
  expect([
    await twin(before, box('width = 1; weight = 2;', '«this.width > 9»')),
    await twin(before, box('size = 1; weight = 2;', '«this.weight > 9»')),
  ]).toEqual(['a.js: this.size > 9 → this.size >= 9', null]);
});

test.for([
  ['a.rs', 'fn has(k: u8) -> bool {\n    k > 1\n}\n', 'fn has(k: u8) -> bool {\n    «log();\n    k > 2»\n}\n', 'k > 1'],
  ['a.js', 'function f(k) { g(k); }', 'function f(k) «{ h(k); g(k); }»', '{ g(k); }'],
  ['a.js', 'function f(k) { g(k); }', 'function f(k) { if (k) «{ g(k); }» }', null],
  ['a.js', 'function e(k) { g(k); }', 'function f(k) «{ h(k); }»', null],
  ['a.js', 'function e() {} function f(k){g(k)}', 'function f(k){«h()»}', 'g(k)'],
  ['a.js', 'function f(k) { k }', 'function f(k) { «h()» }', 'k'],
  ['a.js', 'function f(k) {}', 'function f(k) { «h()» }', null],
  ['a.js', 'function f(k) { g(k); }', 'function f(j) «{ h(); }»', null],
  ['a.js', 'function f(k) { { g(k); } a(); }', 'function f(k) { «{ h(); }» b(); }', null],
  ['a.js', 'f(1)', 'f(1)«.a»', null],
  ['a.js', 'f(1)', '«!»f(1)', null],
  ['a.js', 'f(); g();', '«f(); g();»', null],
])('a replaced block in %s is the same mutant whatever it held: %s, then %s', async ([file, old, marked, expected]) => {
  const [before, today] = [await version(file, old), await version(file, marked.replace(/[«»]/g, ''))];
  const site = { range: { start: marked.indexOf('«'), end: marked.indexOf('»') - 1 }, replacement: '' };
  const found = blockTwinOf(before, today, site);
  expect(found && before.text.slice(found.site.range)).toBe(expected);
  expect(found?.isUnchanged).not.toBe(true);
});

/** Files are parted by `|`, and the first of today's has the mutant. The old code marks the twin, if there is one. */
async function check(before: string, today: string, isUnchanged = false) {
  const [old, now] = [before, today].map((files) => files.split(' | '));
  const [own, ...others] = await Promise.all(
    now.map(async (code, at) => ({
      before: await version(`${at}.js`, old[at] || null),
      today: await version(`${at}.js`, code || null),
    })),
  );
  const found = twinOf(own, { range: rangeOf(now[0]), replacement: '0' }, others);
  const expected = old.find((code) => code.includes('«'));
  expect(found && [withMarks(found.version.text.text, found.site.range), found.isUnchanged]).toEqual(
    expected ? [expected, isUnchanged] : null,
  );
}

test.for([
  ['nothing in it', 'function f(a) { «a» } g(1)', 'function f(a) { «a» } g(2)'],
  ['its name', 'function e() {} function f(a) { «a» }', 'function g(b) { «b» }'],
  ['its file', 'x() | function f(a) { «a» }', 'function f(a) { «a» } | '],
  ['its quotes', `function f(a) { a «+» 'it\\'s' }`, `function f(a) { a «+» "it's" }`],
])('a function is unchanged after a change of %s', ([, before, today]) => check(before, today, true));

const f = (body: string) => `function f(a) { ${body} }`;

test.for([
  ['a number on the left', '50>a', '60«>»a'],
  ['a number on the right', 'a>=50', 'a«>=»60'],
  ['a string', 'a + "x"', 'a «+» "y"'],
  ['both numbers', '1 > 23', '12 «>» 3'],
  ['a name with a digit', 'b1 «>» 1', 'b2 «>» 1'],
  ['the argument after a call', 'g(«h(a)», 1)', 'g(«h(a)», 2)'],
  ['the argument after a negation', 'g(«!a», 1)', 'g(«!a», 2)'],
])('an operator is another mutant beside another constant: a change of %s', ([, before, today]) =>
  check(f(before), f(today)),
);

test.for([
  ['an operator that starts a statement', '«!»g(1)', '«!»g(2)'],
  ['an operator that ends a statement', 'g(1).a«++»', 'g(2).a«++»'],
  ['a mutant over several statements', 'a(); b();', '«a(); b();» c();'],
  ['a mutant that is only brackets', f('g(«{}»); h(1)'), f('g(«{}»); h(2)')],
  ['new brackets', f('g(1)'), f('g(1); if (a) «{}»')],
  ['new code in a new file', '', f('«a > 1»')],
  ['a copy that takes the place of the original', `${f('a > 1')}`, `function g(a) { «a > 1»; h() } ${f('a > 1')}`],
  ['one of two equal expressions that is left', f('g(a > 1); h(«a > 1»)'), f('h(«a > 1»)')],
  ['the second of two equal expressions', f('g(a > 1); h(«a > 1»)'), 'function f(b) { g(b > 1); h(«b > 1»); i() }'],
  ['one of two expressions where there was one', f('g(a > 1)'), 'function f(b) { g(«b > 1»); h(b > 1) }'],
  ['a new layout and an edit', f('g(«a>1»)'), f('g(«a > 1», 2)')],
  [
    'an equal expression in another changed function',
    `function e(a) { a > 1 } ${f('«a > 1»')}`,
    'function f(b) { «b > 1»; g() }',
  ],
  ['a local that was there before', f('let b; a > 1'), f('let b; a; «b > 1»')],
  ['another member', f('a.b > 1'), f('«a.c > 1»')],
  ['another optional member', f('a?.b > 1'), f('«a?.c > 1»')],
  ['another call', f('g(a)'), f('«h(a)»')],
  ['another constant', f('a > Max'), f('«a > Min»')],
  ['another keyword', f('a > true'), f('«a > false»')],
  ['a local with a keyword in its name', 'function f(isOn) { «isOn > 1» }', 'function f(min) { «min > 1»; g() }'],
  ['a renamed local that is spread', f('«[...a]»'), 'function f(b) { «[...b]»; g() }'],
  ['a function that is renamed with its calls', `function g() {} ${f('«g(a)»')}`, `function h() {} ${f('«h(a)»')}`],
  ['a function that is renamed in another file', `${f('«gé1(a)»')} | gé1()`, `${f('«hé2(a)»')} | hé2()`],
  ['a call of another function that stays', `g(); h(); h(); ${f('g(a)')}`, `g(); g(); h(); ${f('«h(a)»')}`],
  ['code that moves out of another file', `x() | ${f('g(«a > 1»)')}`, `x(); ${f('h(«a > 1»)')} | `],
  ['code that moves to two files', ' | function e(a) { g(a > 1) }', `${f('h(«a > 1»)')} | ${f('i(a > 1)')}`],
  ['brackets in a renamed function', f('g(«{}»)'), 'function h(a) { g(«{}») }'],
  ['brackets beside another changed function', `${f('g(«{}»); h(1)')} k(1)`, `${f('g(«{}»); h(2)')} k(2)`],
  ['brackets with another layout', f('g({  }); h(1)'), f('g(«{ }»); h(2)')],
  [
    'a copy that looks more like the original than the original does',
    `${f('x(); a > 1; y()')} k(1) | function e() { return 'a long function in another file' }`,
    'function g(a) { x(); «a > 1»; y() } function f(b) { x(); b > 1; y() } k(2) | 0',
  ],
  [
    'a third copy, when a function of the same name in another file had the second',
    `${f('a > 1')} | ${f('g(a > 1)')}`,
    'function f(b) { b > 1; «b > 1» } function e(b) { h(b > 1) } | ',
  ],
  ['a repeated statement', 'g(a > 1); | h(a > 1, 33,a > 1);', 'g(a > 1); g(«a > 1»); | h(a > 1, 22,a > 1);'],
  ['an operator whose place another has taken', f('g(a > 1);'), f('y = b «>» 1; h(b > 2);')],
  ['a statement that ends with a name', 'x = «1 + a»', 'y = «1+a»'],
])('the twin of %s', ([, before, today]) => check(before, today));

test.for([
  ['«a > 1»', '«b > 1»'],
  ['«[...a]»', '«[...b]»'],
])('a local may be renamed to a name that another function uses: %s', ([before, today]) =>
  check(`${f(before)} function k(a, b) {}`, `function f(b) { ${today}; g() } function k(a, b) {}`),
);
