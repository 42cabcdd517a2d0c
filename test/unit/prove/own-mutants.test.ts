import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { compilableCode, ownMutants } from '../../../server/src/mutators/own/mutants';
import { isProduct } from '../../../server/src/toolchains/layout';
import { syntax } from '../mutators/support';

async function mutantsIn(file: string, code: string, set = 1) {
  const text = new SourceText(code);
  const { units } = await syntax.digests(file, text);
  const found = ownMutants({ file, text, units }, await syntax.plainTree(file, text), set);
  return found.map((one) => ({
    ...one,
    original: text.slice(one.range),
    code: compilableCode({ ...one, file }, text),
  }));
}

const wrappers = {
  js: (body: string) => `function f(a, b) {\n${body}\nreturn a;\n}\n`,
  py: (body: string) => `def f(a, b):\n    ${body.replaceAll('\n', '\n    ')}\n    return a\n`,
  go: (body: string) => `package p\nfunc f(a, b int) int {\n${body}\nreturn a\n}\n`,
  rs: (body: string) => `fn f(a: i32, b: i32) -> i32 {\n${body}\na\n}\n`,
  java: (body: string) => `class C { int f(int a, int b) {\n${body}\nreturn a;\n} }\n`,
};

test.for<[keyof typeof wrappers, string, string[]]>([
  ['js', 'if (a > b) return 0;', ['a >= b', 'a <= b', 'false']],
  ['js', 'if (a === b) b = 1;', ['true', 'a !== b']],
  ['js', 'b = a+-b;', ['a- -b']],
  ['js', 'await save(a);', ['']],
  ['js', 'a = a.trim(); b = a.b(); b = f(a);', ['']],
  ['js', 'if (b) return a.trim().split(b);', ['false', 'a']],
  ['py', 'b = g(a).lstrip("0")\nb = str.lower(a)', ['g(a)']],
  ['java', 'b = a.trim().length();', ['a']],
  ['js', 'if (b) return a === b;', ['false', 'true', 'a !== b']],
  ['js', 'if (b) return a || b;', ['false', 'a && b']],
  ['py', 'while b:\n    return not a', ['True']],
  ['go', 'for { return a == b }', ['true', 'a != b']],
  ['py', 'a = clean(a, 1)\nb = clean(a)', ['']],
  ['go', 'a = clean(a)\nb = clean(a)\na, b = two(a)', ['']],
  ['rs', 'a = a.abs(); b = a.abs();', ['']],
  ['java', 'a = Math.abs(a); b = Math.abs(a);', ['']],
  ['js', 'b = a && b ? 1 : 2;', ['false', 'a || b']],
  ['js', 'b = a < 1 || a < 2 || a < 3;', ['a < 1 || a < 2 && a < 3', 'a <= 1', 'a >= 1']],
  ['js', 'if (a > b) a = b;', ['true', 'a <= b']],
  ['js', 'b = a < b ? a : b;', ['false', 'a >= b']],
  ['js', 'b = a < 0 ? -a : a;', ['false', 'a >= 0']],
  ['js', "b = 'n' + a + b; b = 60 * 60; b = 'a' in b;", []],
  ['js', 'if (a > b) { console.log(a + b); }\nthis.logger.warn(a - b);\nthrow new Error(a + b);', []],
  ['js', 'b = new RangeError(a + 1); file.close();', []],
  ['py', 'if a is not b and a in b:\n    raise Bad(a + 1)', ['False', 'a is not b or a in b', 'a is b']],
  ['py', 'b = 1 if a else a // b', ['False', 'a * b']],
  ['py', 'b += 1\nb.append(a)', ['b -= 1', '']],
  ['py', 'if (b := a):\n    pass\nassert a > b\nlog.debug(a + b)\nb = "%d" % a', []],
  ['py', 'if sys.version_info < (3, 9):\n    b = a + 1', []],
  ['go', 'if a >= 9 { return 0 }', ['false', 'a > 9', 'a < 9']],
  ['go', 'if err != nil { return 0 }\nmu.Lock()\nc := make([]int, a+1)\nd := 2 * time.Second', []],
  ['go', 'if a > b { return b }', ['false', 'a <= b']],
  ['rs', 'if a != b { save(a)?; }', ['true', 'a == b', '']],
  ['rs', 'if let Some(c) = g(a) { println!("{}", c + 1); }\nlet v = Vec::with_capacity(a + 1);', []],
  ['java', 'if (this == o) return 1;\nif (o instanceof C c) return 2;\nSystem.out.println(a + b);', []],
  ['java', 'list.add(a % b);', ['', 'a * b']],
])('in %s, `%s` gets %j', async ([ending, body, expected]) => {
  const found = (await mutantsIn(`a.${ending}`, wrappers[ending](body))).filter(
    ({ mutator }) => mutator !== 'EmptiedFunction',
  );
  expect(found.map(({ replacement }) => String(replacement)).sort()).toEqual(expected.toSorted());
});

test.for<[string, string, string[]]>([
  ['a.ts', 'export const f = (a: number): number => g(a);', ['{}']],
  ['a.js', 'function f() { g(); }', ['{}']],
  ['a.js', 'function f() { console.log(1); }\nfunction g() { return; }\nconst top = 1 + x;', []],
  ['a.js', 'class A extends B { constructor() { super(); } }', []],
  ['a.py', 'def f():\n    """Says."""\n    yield g', ['yield from ()']],
  ['a.py', 'def f():\n    raise NotImplementedError\ndef g():\n    ...\ndef __hash__(self):\n    return a + b', []],
  ['a.go', 'package p\nfunc f() (*T, T, error) { return g() }', ['{ return nil, *new(T), nil }']],
  ['a.go', 'package p\nfunc f() (n int) { return g() }\nfunc h() error { return nil }', ['{ return }']],
  ['a.rs', 'fn f() -> io::Result<()> { g() }\nfn h() -> T { g() }', ['{ Ok(()) }']],
  ['a.rs', '#[cfg(test)]\nmod tests { fn f() -> bool { a > b } }\n#[test]\nfn t() { g(); }', []],
  ['A.java', 'class A { A() { x = g; } String f() { return g; } boolean h() { return false; } }', ['{ return null; }']],
])('%s with `%s` has only the emptied functions %j', async ([file, code, expected]) => {
  expect((await mutantsIn(file, code)).map(({ replacement }) => replacement)).toEqual(expected);
});

test('where an unused name is an error, the code of a mutant still uses every name', async () => {
  const codeOf = async (file: string, code: string) => (await mutantsIn(file, code)).map((one) => one.code);
  expect(await codeOf('a.go', 'package p\nfunc f() { if ok { g(a) } }')).toEqual([
    '{ if true { return };  if ok { g(a) } }',
    'true || (ok)',
    'if false { g(a) }',
  ]);
  expect(await codeOf('a.rs', 'fn f() -> u8 { g(a); 1 }')).toEqual([
    '{ if true { return  0 ; }  g(a); 1 }',
    'if false { g(a); }',
  ]);
});

test('a set from before a kind has none of it', async () => {
  expect(await mutantsIn('a.js', wrappers.js('b = a + 1;'), 0)).toEqual([]);
});

test.for([
  ['a.rs', 'fn f(a: &str) -> bool { a.is_empty() }', 'true || (a.is_empty())'],
  ['a.go', 'package p\nfunc f(a string) bool { return g(a) }', 'true || (g(a))'],
  ['A.java', 'class A { boolean f(String a) { return a.isEmpty(); } }', 'true'],
  ['a.ts', 'export const f = (a: string): boolean => g(a);', 'true'],
])('in %s, a function that answers yes or no is made to say yes', async ([file, code, expected]) => {
  const found = (await mutantsIn(file, code)).filter(({ mutator }) => mutator === 'DroppedCondition');
  expect(found.map((one) => one.code)).toEqual([expected]);
});

test.for<[string, boolean]>([
  ['src/main/java/com/example/demo/Till.java', true],
  ['src/templates/render.ts', true],
  ['shop/templates/render.py', true],
  ['internal/build/plan.go', true],
  ['src/samples/mean.rs', true],
  ['src/generated/api.ts', false],
  ['examples/read/main.go', false],
  ['packages/a/examples/one.js', false],
  ['example/main.go', false],
  ['dist/index.js', false],
  ['tools/release.py', false],
])('whether %s is product code: %s', ([file, expected]) => {
  expect(isProduct(file, '')).toBe(expected);
});
