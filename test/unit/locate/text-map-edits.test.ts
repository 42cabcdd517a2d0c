import { describe, expect, it } from 'vitest';
import { checkDiff, checkRange, mapOf } from './text-map-support';

describe('new code is never taken for old', () => {
  it('in a copy of a line', () =>
    checkDiff(`
        |open(file, mode);
        |count += step;
      + |count += step;
        |close(file);
      + |open(file, mode);`));

  it('in a renamed copy above its original', () =>
    checkDiff(`
        |const limit = 5;
      + |function copy(a) {
      + |  check(a, limit);
      + |  return 0;
      + |}
        |function first(a) {
        |  check(a, limit);
        |  return 0;
        |}`));

  it('in a renamed copy below its original', () =>
    checkDiff(`
        |function first(a) {
        |  check(a, limit);
        |  return 0;
        |}
      + |function copy(a) {
      + |  check(a, limit);
      + |  return 0;
      + |}
        |function last() {}`));

  it('in a copy below an original that has been edited since', () =>
    checkDiff(`
        |function first(a) {
        |  start(a);
      - |  check(a, limit);
      + |  check(a, 1);
        |  return 0;
        |}
      + |function copy(a) {
      + |  start(a);
      + |  check(a, limit);
      + |  return 0;
      + |}
        |function last() {}`));

  it('in a copy above an original that has been edited since', () =>
    checkDiff(`
        |const limit = 5;
      + |function copy(a) {
      + |  check(a, limit);
      + |  return 0;
      + |}
        |function first(a) {
      - |  check(a, limit);
      + |  check(a, 1);
        |  return 0;
        |}
        |function last() {}`));

  it('in a Python copy', () =>
    checkDiff(
      `
        |class A:
        |    def first(self):
      - |        check(self, limit)
      + |        verify(self)
        |        return 0
      + |    def copy(self):
      + |        check(self, limit)
      + |        return 0
        |    def last(self): pass`,
      'a.py',
    ));

  it('at the end of a new function that follows an edited one', () =>
    checkDiff(`
        |function first() {
      - |  one();
      + |  two();
        |  return 0;
        |}
      + |function added() {
      + |  three(a, b);
      + |  return 0;
      + |}`));

  it('in a function that replaces another', () =>
    checkDiff(`
        |const limit = 5;
      - |function first(a) {
      - |  log(a.name);
      - |  return 0;
      - |}
      + |function other(list, key) {
      + |  for (const item of list) item[key] += 1;
      + |  return 0;
      + |}
        |export const last = 1;`));

  it('in a new branch that ends like the function', () =>
    checkDiff(`
        |function first() {
        |  start();
      + |  if (early) {
      + |    start();
      + |    return 0;
      + |  }
        |  return 0;
        |}
        |function last() {}`));

  it('in a new block with the head of an old one', () =>
    checkDiff(`
        |start();
      + |if (ready) {
      + |  added = [1];
      + |}
        |if (ready) {
        |  old(2);
        |}`));

  it('in a line that moves into another function', () =>
    checkDiff(`
        |function first() {
        |  one = 1;
      - |  cleanUp(a, b, c);
        |}
        |function second() {
      + |  cleanUp(a, b, c);
        |  two[2]++;
        |}`));

  it('in a line that a deleted function leaves to another', () =>
    checkDiff(`
      - |function first() {
      - |  cleanUp(a, b, c);
      - |}
        |const between = 1;
        |function second() {
      + |  cleanUp(a, b, c);
        |  two[2]++;
        |}`));

  it('in the midst of a rewritten body', () =>
    checkDiff(`
        |function first() {
      - |  a = b + c * d
      - |  step()
      - |  e = f - g / h
      + |  while (i < j) k--
      + |  step()
      + |  throw new Error(l, m)
        |}`));

  it('in scraps of unrelated code', () => {
    const before = 'start;\nconst a = list.map(item => item.ok === true)\nend;';
    const map = mapOf(before, 'start;\nwhile (queue.length) flags[next++] = x.ok === true || halt(now, 1, 2, 3)\nend;');
    expect(map.range({ start: before.indexOf('true'), end: before.indexOf('true') + 4 }).changed).toBe(true);
  });
});

describe('old code is followed', () => {
  it('when functions change places', () =>
    checkDiff(`
        |import a from 'a';
      <a|function first() {
      <b|  return 1;
      <c|}
        |function second(b) {
        |  return b + 2;
        |}
      >a|function first() {
      >b|  return 1;
      >c|}
        |function third() {}`));

  it('when a function moves up past its twin', () =>
    checkDiff(`
      >a|function third() {
      >b|  return 0;
      >c|}
        |function first() {
        |  return 0;
        |}
        |function second() {
        |  return 0;
        |}
      <a|function third() {
      <b|  return 0;
      <c|}`));

  it('when a line moves within its function', () =>
    checkDiff(`
        |function first() {
      <a|  open(file, mode);
        |  count = count + step;
        |  total -= 1;
      >a|  open(file, mode);
        |}`));

  it('when one of two twins is deleted', () =>
    checkDiff(`
        |const limit = 5;
      - |function first() {
      - |  return 0;
      - |}
        |function second() {
        |  return 0;
        |}`));

  it('when its function is renamed', () =>
    checkDiff(`
      - |function first() {
      + |function renamed(a) {
        |  return 0;
        |}`));

  it('when a long function gets a new head and much new code', () =>
    checkDiff(`
      - |function first() {
      + |function first(options) {
      + |  if (options.a && options.b && options.c && options.d) throw new Error('a' + options.a + options.b)
      + |  if (options.e || options.f || options.g || options.h) throw new Error('e' + options.e + options.f)
        |  const total = prices.reduce((sum, price) => sum + price, 0);
        |  return total * rate;
        |}`));

  it('when it is wrapped in a new block', () => {
    const map = mapOf(
      'function f() {\n  one(a);\n  two(b);\n}',
      'function f() {\n  if (c) {\n    one(a);\n  }\n  two(b);\n}',
    );
    expect([2, 3, 4].map((line) => map.line(line).first)).toEqual([3, 5, 6]);
    expect([...map.unknownLines()]).toEqual([2, 4]);
  });

  it('when a line is typed above it without indentation', () =>
    checkDiff(`
        |class A {
        |  first() {
        |    one();
      + |console.log(1);
        |    two();
        |  }
        |  second() {}
        |}`));

  it('while a brace above it is still open', () =>
    checkDiff(`
        |function first() {
      + |  if (a) {
        |  one();
        |}
        |function second() {
      + |  b = 1;
        |  two();
        |}`));

  it('in each branch of a chain, with braces on their own lines too', () =>
    checkDiff(`
        |if (a)
        |{
      + |  added = 1;
        |  one();
        |} else if (b) {
      + |  added = 2;
        |  two();
        |}
      + |added = 3;
        |three();`));

  it('between edits so dense that no phrase is left', () =>
    checkDiff(`
      - |a.one = first.x + y.z;
      + |a.one = p(q).x + r(s).z;
        |go;
      - |b.two = first.x + y.z;
      + |c[d].two = p(q).x + y.z;`));

  it('within a line that is edited twice', () => {
    checkRange('s; f(a + b, «c», d + e, g); t', 's; f(h(i) + b, «c», j(k) + e, g); t', 'unchanged');
    checkRange('a + «b» + c', 'd + «b» + e', 'unchanged');
  });

  it('between edits that lie close together', () =>
    checkDiff(`
      - |a.one = first.x + y.z;
      + |a.one = second.p.x + y.w.v;
        |go();
      - |b.two = first.x + y.z;
      + |c.d.two = second.p.x + y.z;`));

  it('when a formatter adds semicolons and mends the indentation', () => {
    const before = 'if (a) {\nb(1)\nc(d > 2)\n}';
    const map = mapOf(before, 'if (a) {\n  b(1);\n  c(d > 2);\n}');
    expect(map.range({ start: before.indexOf('d'), end: before.indexOf('2') + 1 }).changed).toBe(false);
  });

  it.each([
    ['gains semicolons', "f('a', b)\n", "f('a', b);\n"],
    ['loses semicolons', "f('a', b);\n", "f('a', b)\n"],
    ['changes its quotes', "f('a', b);\n", 'f("a", b);\n'],
  ])('in a long repetitive file that %s', (_, before, after) => {
    const map = mapOf(before.repeat(500), after.repeat(500));
    const start = 250 * after.length + 7;
    expect(map.range({ start: 250 * before.length + 7, end: 250 * before.length + 8 })).toEqual({
      range: { start, end: start + 1 },
      changed: false,
    });
  });

  it('in a long repetitive file with new lines at its top and bottom', () => {
    const body = 'count += 1;\n'.repeat(500);
    const map = mapOf(body, `let count = 0;\n${body}log(count)\n`);
    expect([...map.unknownLines()]).toEqual([1, 502]);
  });

  it('when a minified line is formatted and a long part of it moves', () => {
    const sum = (name: string) => Array.from({ length: 20 }, (_, index) => name + index).join(' + ');
    const before = `f(${sum('a')}, ${sum('b')}, ${sum('c')})`;
    const after = `f(${sum('c')}, ${sum('a')}, ${sum('b')})`;
    const at = (text: string) => ({ start: text.indexOf('c10'), end: text.indexOf('c10') + 3 });
    expect(mapOf(before, after).range(at(before))).toEqual({ range: at(after), changed: false });
  });
});

it('knows nothing of a large file that is wholly different', () => {
  const file = (name: string) =>
    Array.from({ length: 5000 }, (_, line) => `${name}${line} = f(${name}, ${line});`).join('\n');
  expect(mapOf(file('a'), file('b')).unknownLines()).toHaveLength(5000);
});
