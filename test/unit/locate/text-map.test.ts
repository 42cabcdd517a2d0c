import { describe, expect, it } from 'vitest';
import { TextMap } from '../../../server/src/locate/text-map';
import { SourceText } from '../../../server/src/base/source-text';
import { checkRange, mapOf } from './text-map-support';

describe('sameCode', () => {
  it.each([
    ['a.ts', '', '// a\n'],
    ['a.ts', 'f(a,b);', '// note\nf(\n  a, /* first */\n  b\n);\n'],
    ['a.ts', 'a = `b\nc`;\nd;', 'a = `b\r\nc`;\r\nd;'],
    ['a.ts', 'return a;\nb;', 'return a; b;'],
    ['a.py', 'if a:\n  b(c,\n d)\ne', 'if a:  # note\n\n    b(\n        c, d\n    )\n# note\ne'],
    ['a.py', 'a = [b, {c}]\nd', 'a = [\n  b, {\n  c\n}\n]\nd'],
    ['a.py', 'a = (b)[c] + {d}\nif e:\n  f', 'a = (b)[c] + \\\n  {d}\nif e:\n    f'],
    ['a.py', 'a = (b)\nif c:\n  d', 'a = (\n  b)\nif c:\n    d'],
    ['a.py', 'a)\nb(c)', 'a)\nb(\n  c)'],
    ['a.py', 'if a:\n\tb\n        c', 'if a:\n b\n c'],
    ['a.sh', 'a  b\nc', '  a b # d\n\nc'],
    ['a.unknown', 'a  =  b\n', 'a = b\r\n\r\n'],
  ])('holds for %s: %j and %j', (file, before, after) => {
    const map = mapOf(before, after, file);
    expect(map.sameCode).toBe(true);
    expect(map.unknownLines()).toHaveLength(0);
  });

  it.each([
    ['a.ts', '', 'a'],
    ['a.ts', 'a', ''],
    ['a.ts', 'a; b', 'a; b; c'],
    ['a.ts', 'a; b; c', 'a; b'],
    ['a.ts', 'a + +b', 'a ++b'],
    ['a.ts', 'ab', 'ba'],
    ['a.ts', '"a b"', '"a  b"'],
    ['a.ts', '`a\nb`', '`ab`'],
    ['a.ts', '`a\rb`', '`ab`'],
    ['a.ts', '`a \nb`', '`a\nb`'],
    ['a.ts', 'return a', 'return\na'],
    ['a.ts', 'a()', '// a()'],
    ['a.tsx', '<a>http://b</a>', '<a>http://c</a>'],
    ['a.py', 'if a:\n  b\n  c', 'if a:\n  b\nc'],
    ['a.py', 'if a:\n  b()\n  c', 'if a:\n  b()\n    c'],
    ['a.py', 'a[0]\nif b:\n  c\n  d', 'a[0]\nif b:\n  c\nd'],
    ['a.py', 'if a(b):\n  if c:\n    d\n    e', 'if a(b):\n  if c:\n    d\n  e'],
    ['a.py', 'if a):\n  if c:\n    d\n    e', 'if a):\n  if c:\n    d\n  e'],
    ['a.py', 'a\n(b)', 'a (b)'],
    ['a.py', 'a)\nb(c)', 'a)\nb\n  (c)'],
    ['a.sh', 'a b', 'a\nb'],
    ['a.sh', 'a=b', 'a = b'],
    ['a.unknown', 'a // b', 'a // c'],
    ['a.unknown', 'a\n  b', 'a\nb'],
  ])('fails for %s: %j and %j', (file, before, after) => expect(mapOf(before, after, file).sameCode).toBe(false));
});

describe('range', () => {
  it.each([
    ['f(«a > b»);', 'g();\n// note\nf(«a>\n  b»);'],
    ['f(«a > b», c);', 'f(«a > b», d);'],
    ['f(c, «a»);', 'f(d, «a»);'],
    ['«a»+b', '«a»-b'],
    ['a+«b»', 'a-«b»'],
    ['ok(true, «true»)', 'ok(false, «true»)'],
    ['f(« a »);', 'f(  «a»  );'],
    ['a «>»= b', 'c; a «>»= b'],
    ['a >«=» b', 'c; a >«=» b'],
    ['x = `a«b\ncd\ne»f`', '\r\n  x = `a«b\r\ncd\r\ne»f`'],
    ['f(«a», b)', 'f(\n  «a»,\n  b,\n);'],
    ['f(a, «b + 1»)', 'f(\n  a,\n  «b + 1»,\n);'],
  ])('follows %j to %j', (before, after) => checkRange(before, after, 'unchanged'));

  it.each([
    ['f(«a > b»);', 'f(«a >= b»);'],
    ['f(«a > b»);', 'f(«a > 1 + b»);'],
    ['f(«a > b»);', 'f(«c > b»);'],
    ['f(«a > b»);', 'f(«a > c.d»);'],
    ['f(«a»);', 'f(«ab»);'],
    ['f(«a», b);', 'f(«», b);'],
    ['«a» + b', '«c» + b'],
    ['a;\n«b»', 'a;\n«»'],
    ['«f(a, b)»', '«f(\n  a,\n  b,\n)»'],
    ['s; a «b» c; t', 's; d «e» f g; t'],
    ['s; a b «c d» e; t', 's; f «g»; t'],
    ['s; «a b c»; t', 's; «d e f g h»; t'],
  ])('outdates %j as %j', (before, after) => checkRange(before, after, 'changed'));

  it('keeps Python that is only indented more widely, and outdates Python that changes its depth', () => {
    checkRange('if a:\n  b(«c > 1»)', 'if a:\n    b(«c > 1»)', 'unchanged', 'a.py');
    checkRange('if a:\n  x\n  b(«c > 1»)', 'if a:\n  x\nb(«c > 1»)', 'changed', 'a.py');
  });

  it('keeps the Python that follows a bracket which is not closed yet', () => {
    checkRange('def f():\n  a\n  «return b»', 'def f():\n  a(\n  «return b»', 'unchanged', 'a.py');
    checkRange('def f():\n  a\n  return «b > 1»', 'def f():\n  a(\n  return «b > 1»', 'unchanged', 'a.py');
  });

  it.each([
    ['a; // «b»\nc;', 'd;\na; // «b»\nc;'],
    ['// «b»', '\n// «b»\n'],
    ['a; /* b «b» */ c;', 'a; /* b, b «b» */ c;'],
    ['a; /* b «b» */ c;', 'a; /* b «b», d */ c;'],
    ['a; /* «b» */ c;', 'a; /* d «b» e */ c;'],
    ['a; /*«b»*/ c;', 'a; /*«b»*/ d;'],
    ['a /*«b»*/ ;', 'd /*«b»*/ ;'],
    ['b/*«b»*/b', 'b «»b'],
    ['b;/*«b»*/ b;', 'b;«»b;'],
    ['a;«/*b*/»c;', 'd; a;«/*b*/»c;'],
    ['a; /* «b» */ c;', 'a;/*«b»*/c;'],
    ['a;/*«b» cc*/ d;', 'b; a;«»d;'],
    ['f(«»);', 'g; f(«»);'],
  ])('follows a range without code from %j to %j', (before, after) => checkRange(before, after, 'unchanged'));

  it('outdates a comment between changed code', () => checkRange('s; a /*«b»*/ c; t', 's; d /*b*/ «»e; t', 'changed'));
});

describe('line', () => {
  const line = (first: number, last: number, changed = false) => ({ first, last, changed });

  it('follows a line that a formatter splits or joins', () => {
    expect(mapOf('a;\nf(b, c);\nd;', 'a;\nf(\n  b, c\n);\nd;').line(2)).toEqual(line(2, 4));
    const joined = mapOf('a;\nf(\n  b, c\n);\nd;', 'a;\nf(b, c);\nd;');
    expect([2, 3, 4, 5].map((old) => joined.line(old))).toEqual([line(2, 2), line(2, 2), line(2, 2), line(3, 3)]);
  });

  it('changes only the line that gains a comma or a semicolon', () => {
    const map = mapOf('f(\n  a,\n  b\n)\nc;', 'f(\n  a,\n  b,\n);\nc;');
    expect([1, 2, 3, 4, 5].map((old) => map.line(old).changed)).toEqual([false, false, true, true, false]);
    expect([...map.unknownLines()]).toEqual([3, 4]);
  });

  it('changes a line that new code joins, at either end', () => {
    expect(mapOf('s;\nf(a);', 's;\nif (b) f(\na);').line(2)).toEqual(line(2, 3, true));
    expect(mapOf('f(a);\ns;', 'f(\na); b;\ns;').line(1)).toEqual(line(1, 2, true));
  });

  it('does not know what is left of a line that lost code', () => {
    expect([...mapOf('s;\nif (b) f(a);\nt;', 's;\nf(\na);\nt;').unknownLines()]).toEqual([2, 3]);
    expect([...mapOf('s;\nf(a) || b\nt;', 's;\nf(\na)\nt;').unknownLines()]).toEqual([2, 3]);
  });

  it('keeps the lines beside one that lost code', () => {
    expect([...mapOf('a;\nb;\nc;\nd; e;\nf;', 'a;\nc;\nd;\nf;').unknownLines()]).toEqual([3]);
    expect([...mapOf('a; b\n+ c\nd', 'a;\nd').unknownLines()]).toEqual([1]);
  });

  it('follows each line of a token that spans several', () => {
    const map = mapOf('a = `b\n\nc`\nd', '\n\na = `b\n\nc`;\nd');
    expect([1, 2, 3].map((old) => map.line(old))).toEqual([line(3, 3), line(4, 4), line(5, 5, true)]);
    expect([...map.unknownLines()]).toEqual([5]);
    expect([...mapOf('a;\n`b\nc`\nd', 'a;\n`b\n\ne`\nd').unknownLines()]).toEqual([2, 3, 4]);
    expect([...mapOf('`b\nc` + d', '`b\nc`').unknownLines()]).toEqual([2]);
  });

  it('gives the nearest lines for a changed one', () => {
    expect(mapOf('s;\na;\nt;', '\ns;\nb\n.c;\nt;').line(2)).toEqual(line(3, 4, true));
    expect(mapOf('s;\na + b\nt;', 's;\n\nt;').line(2)).toEqual(line(3, 3, true));
  });

  it('follows lines without code, and never onto code', () => {
    const map = mapOf('// a\nb;\n\n// c\nd;\n', '\n// a\nb;\n// c\nd;\n');
    expect([1, 3, 4, 6].map((old) => map.line(old))).toEqual([line(2, 2), line(5, 4), line(4, 4), line(6, 6)]);
    expect(mapOf('// a\nb;', 'b;').line(1)).toEqual(line(1, 0));
    expect(mapOf('// a\nb;', '// c\nb;').line(1)).toEqual(line(1, 1));
    expect(mapOf('a;\n', 'a;').line(2)).toEqual(line(1, 0));
    expect(mapOf('a;\n', 'a;\nb;').line(2)).toEqual(line(2, 1));
    expect(mapOf('// a', '// b').line(1)).toEqual(line(1, 1));
    expect(mapOf('s; a\n\nb; t', 's; c\n\nd; t').line(2)).toEqual(line(3, 3, true));
  });

  it('calls a line outside the old text changed', () => {
    const map = mapOf('a;\nb;', 'a;\nb;');
    expect(map.line(9)).toEqual(line(2, 2, true));
    expect([0, 3].map((old) => map.line(old).changed)).toEqual([true, true]);
  });
});

describe('previous', () => {
  it('is not trusted when it is of another text or file', () => {
    const [a, b] = [new SourceText('a # b'), new SourceText('a # c')];
    const previous = new TextMap('a.py', a, a);
    expect(new TextMap('a.ts', a, b, previous).sameCode).toBe(false);
    expect(new TextMap('a.ts', a, new SourceText('a # b // c'), previous).sameCode).toBe(true);
    expect(new TextMap('a.py', new SourceText('d'), a, previous).sameCode).toBe(false);
  });
});
