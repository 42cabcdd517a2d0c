import fc from 'fast-check';

/** Few names, so that conditions meet their definitions and tests meet their namesakes. */
const name = fc.constantFrom('slow', 'ready', 'limit');
const title = fc.constantFrom('Adds', 'Rounds', 'Refunds', 'Ships');
const some = <Item>(item: fc.Arbitrary<Item>, maxLength: number) => fc.array(item, { minLength: 1, maxLength });
const indented = (lines: string[], by: string) => lines.join('\n').replace(/^(?=.)/gm, by);
const oneOf = (make: (a: string, b: string, title: string) => string[]) =>
  fc.tuple(name, name, title, fc.nat(1000)).map(([a, b, own, pick]) => {
    const choices = make(a, b, own);
    return choices[pick % choices.length]!;
  });

const goBody = some(
  oneOf((a, b, own) => [
    `if ${a}() {\n\tt.Skip("no ${b}")\n}`,
    `if testing.Short() &&\n\t${a} {\n\tt.SkipNow()\n}`,
    `if ${a} {\n\treturn\n}`,
    `${a} := ${b}`,
    `use(${a},\n\t${b})`,
    `t.Run("${own}", func(t *testing.T) {\n\tif ${a} {\n\t\tt.Skip()\n\t}\n})`,
    `t.Run("${own}", run)`,
    `client.\n\tGet(${a})`,
    '// a comment with { and "',
    'use(`}\nfunc TestInText() {`)',
  ]),
  4,
).map((lines) => indented(lines, '\t').replace('\tfunc TestInText', 'func TestInText'));

const goDeclaration = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(title, goBody).map(([own, body]) => `func Test${own}(t *testing.T) {\n${body}\n}`) },
  {
    weight: 2,
    arbitrary: fc.tuple(name, goBody).map(([own, body]) => `func ${own}(t *testing.T) struct{ a int } {\n${body}\n}`),
  },
  fc.tuple(title, goBody).map(([own, body]) => `func (s *Suite) Test${own}() {\n${body}\n}`),
  {
    weight: 3,
    arbitrary: oneOf((a, b, own) => [
      `var ${a} = ${b}()`,
      `var other, ${a} = 1, ${b}`,
      `const (\n\tother = 1\n\t${a} = ${b}\n)`,
      `var ${a} =\nfunc() bool { return ${b} }`,
      `//go:noinline\nfunc ${a}() bool { return ${b} }`,
      `type ${a} struct {\n\t${b} int\n}`,
      `var other = 1; var ${a} = 2`,
      `func Test${own}(t *testing.T) {\n\tsuite.Run(t, new(Suite))\n}`,
    ]),
  },
);

const pythonBody = some(
  oneOf((a, b) => [
    `if ${a}():\n    self.skipTest("no ${b}")`,
    `if self.${a}():\n    pass\nelse:\n    raise unittest.SkipTest`,
    `try:\n    ${a}()\nexcept OSError:\n    pytest.skip()\nfinally:\n    ${b}()`,
    `if ${a}:\n    return`,
    `${a} = ${b}`,
    `use(${a},\n${b})`,
    `@wraps(${a})\ndef ${b}():\n    pass`,
    'from pytest import mark as m',
    '"""\ndef test_in_text(): (\n"""',
    `use(${a}) \\\n    .then()  # a comment with (`,
  ]),
  4,
);
const decorator = oneOf((a) => [
  '',
  '',
  '',
  `@unittest.skipIf(${a}, "why")\n`,
  '@needs_db\n',
  '@later("why")\n',
  '@m.skip\n',
  '@pytest.fixture\n',
  '@pytest.mark.parametrize("a", [])\n',
]);
const pythonFunction = fc
  .tuple(
    decorator,
    fc.oneof(
      name,
      title.map((own) => `test${own}`),
      fc.constant('setUp'),
    ),
    pythonBody,
  )
  .map(([above, own, body]) => `${above}def ${own}(self):\n${indented(body, '    ')}`);
const pythonStatement = oneOf((a, b) => [
  `${a} = ${b}()`,
  `needs_db = pytest.mark.skipif(${a}, reason="why")`,
  'pytestmark = needs_db',
  'from unittest import skip as later',
]);
const { member } = fc.letrec<{ member: string; group: string }>((tie) => ({
  member: fc.oneof({ maxDepth: 2 }, { weight: 3, arbitrary: pythonFunction }, pythonStatement, {
    weight: 2,
    arbitrary: tie('group'),
  }),
  group: fc
    .tuple(decorator, fc.constantFrom('class TestCart:', 'class TestTill:', 'if ready:'), some(tie('member'), 3))
    .map(([above, head, members]) => `${head.startsWith('if') ? '' : above}${head}\n${indented(members, '    ')}`),
}));

const withLineEnds = (source: fc.Arbitrary<string>) =>
  fc.tuple(source, fc.constantFrom('\n', '\n', '\r\n')).map(([text, end]) => text.replaceAll('\n', end));

/** Made-up files of tests, in which skips depend on other parts of the file in each way that we know of. */
export const madeSources = {
  'cart_test.go': withLineEnds(
    fc
      .tuple(fc.constantFrom('', '//go:build integration\n\n'), some(goDeclaration, 7))
      .map(([tag, declarations]) => `${tag}package cart\n\nimport "testing"\n\n${declarations.join('\n\n')}\n`),
  ),
  'test_cart.py': withLineEnds(
    some(member, 6).map((members) => `import pytest, unittest\n\n${members.join('\n\n')}\n`),
  ),
};
