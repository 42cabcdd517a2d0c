import { expect, it } from 'vitest';
import { fileChange } from '../../../server/src/locate/file-change';
import { SourceText } from '../../../server/src/base/source-text';

function affected(file: string, before: string, after: string) {
  return [...fileChange(file, new SourceText(before), new SourceText(after)).affected].sort((a, b) => a - b);
}

it.each([
  ['a.py', 'def f():\n    one()\n    return max(\n        OLD,\n        90,\n    )\ntwo()\n', [3, 4, 5, 6]],
  ['a.py', 'one()\nx = a + \\\n    OLD\ntwo()\n', [2, 3]],
  ['a.ts', 'one()\nconst x = list\n  .map(OLD)\n  .join()\ntwo()\n', [2, 3, 4]],
  ['a.ts', 'function f() {\n  return {\n    a: 1,\n    b: OLD,\n  };\n}\n', [2, 3, 4, 5]],
  ['a.ts', 'run(a, () => {\n  one();\n  OLD();\n  two();\n});\n', [3]],
  ['a.ts', 'if (a &&\n  OLD) {\n  one();\n} else {\n  two();\n}\n', [1, 2]],
  ['a.js', 'one();\nconst x = `a\nOLD\n`;\n', [2, 3, 4]],
  ['a.jsx', 'one();\nconst x = <p>\n  {a &&\n    OLD}\n</p>;\ntwo();\n', [2, 3, 4, 5]],
  ['a.go', 'func f() {\n\tone()\n\tx := T{\n\t\ta: OLD,\n\t}\n\t*p = 2\n}\n', [3, 4, 5]],
  ['a.go', 'func f() {\n\tswitch a {\n\tcase 1:\n\t\tOLD()\n\t\ttwo()\n\t}\n}\n', [4]],
  ['A.java', 'class A {\n  int f() {\n    one();\n    return a\n      + OLD;\n  }\n}\n', [4, 5]],
  ['a.rs', 'fn f() {\n    one();\n    let x = T {\n        a: OLD,\n    };\n}\n', [3, 4, 5]],
  ['a.rs', 'fn f() {\n    match a {\n        1 => one(),\n        _ => OLD(),\n    }\n}\n', [4]],
  ['a.c', 'int f() {\n  one();\n  return g(1,\n    OLD);\n}\n', [3, 4]],
  ['A.vue', '<script setup>\none();\nconst x = f(\n  OLD,\n);\n</script>\n', [3, 4, 5]],
  ['A.svelte', '<p>one</p>\n<Row\n  a={OLD}\n/>\n', [2, 3, 4]],
])('a changed line in %s takes its statement with it: %j', (file, text, lines) => {
  expect(affected(file, text, text.replace('OLD', 'NEW'))).toEqual(lines);
});

it.each([
  ['a.py', 'one()\nf(\n    a,\n    OLD,\n)\n', [2, 3, 4]],
  ['a.ts', 'one();\nconst x = a > b\n  && OLD\n  && c;\n', [2, 3]],
  ['a.ts', 'one();\nOLD();\ntwo();\n', []],
])('a line deleted from %s changes only its own statement: %j', (file, text, lines) => {
  expect(affected(file, text, text.replace(/.*OLD.*\n/, ''))).toEqual(lines);
});

it('moved code is changed, and a neighbour of new code is not', () => {
  const [a, b, c] = ['check(user, role);\n', 'load(user, rows);\n', 'save(rows, disk);\n'];
  expect(affected('a.ts', a + b + c, b + c + a)).toEqual([3]);
  const test = (name: string) => `it('${name}', () => {\n  ${name}();\n});\n`;
  expect(affected('a.ts', test('one'), test('one') + test('two'))).toEqual([4, 5, 6]);
});

it.each([
  ['a.py', 'one()  # OLD\n'],
  ['a.rs', '/// OLD\nfn f() {}\n'],
  ['A.vue', '<!-- OLD -->\n<script>\none(); // OLD\n</script>\n<style>\n.OLD {}\n</style>\n'],
  ['A.svelte', '<script lang="ts">\n/* OLD */ one();\n</script>\n<p>{a}</p> <!-- OLD -->\n'],
])('comments in %s are no code', (file, text) => {
  expect(affected(file, text, text.replaceAll('OLD', 'a newer one'))).toEqual([]);
});

it.each([
  [
    'a.ts',
    "import { a } from 'a';\nexport interface A {\n  b(): void;\n}\nexport type B = { c: 1; };\nexport * from 'b';\n",
    'one();',
  ],
  ['a.ts', 'type A = Array<string>\n', 'one()'],
  ['a.go', 'package a\n\nimport (\n\t"b"\n)\n\ntype T struct {\n\tf func()\n}\n\nconst c = 1\n', 'func f() { one() }'],
  ['a.py', '"""About it."""\n', 'one()'],
  [
    'a.rs',
    'pub mod a;\nuse b::{c, d};\n#[derive(Debug)]\nstruct S {\n    a: u8,\n}\ntrait T {\n    fn f();\n}\n',
    'fn g() { one() }',
  ],
  [
    'A.java',
    'package a;\nimport b.C;\npublic interface A {\n  int f();\n}\n',
    '@B record R(int module) { int f() { return 1; } }',
  ],
  ['A.vue', '<template>\n  <p class="a">Hello</p>\n</template>\n', '<p v-if="a"/>'],
])('%s has no statement that runs until one is added: %j', (file, text, statement) => {
  const runs = (source: string) => fileChange(file, null, new SourceText(source)).runs;
  expect([runs(text), runs(text + statement)]).toEqual([false, true]);
});
