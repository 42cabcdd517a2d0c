import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { wordsIn } from '../../../server/src/languages/code-words';
import { codeOf } from '../../../server/src/languages/tokens';

function tokensOf(file: string, text: string) {
  return wordsIn(file, text)
    .map((word) => word.text)
    .join('¦');
}

describe('the words of a text', () => {
  it.each([
    ['a.ts', 'a>=-1.5 // b\n/* c */ d?.e', 'a¦>=¦-¦1.5¦d¦?.¦e'],
    ['a.ts', `"a // b" + 'c\\' /* d */'`, `"a // b"¦+¦'c\\' /* d */'`],
    ['a.ts', 'x = /[/]\\/ a/g; y = a / b / c! / d', 'x¦=¦/[/]\\/ a/g¦;¦y¦=¦a¦/¦b¦/¦c¦!¦/¦d'],
    ['a.ts', 'return !/a b/.test(c)', 'return¦!¦/a b/¦.¦test¦(¦c¦)'],
    ['a.ts', '`a ${ {b: `// ${c}`} /* d */ } e`', '`a ${¦{¦b¦:¦`// ${¦c¦}`¦}¦} e`'],
    ['a.ts', 'a /* never closed', 'a¦/* never closed'],
    ['a.ts', '"open\nb // c', '"open¦b'],
    ['a.tsx', "x = <a b='\\'>it's //c {d /* e */}<f/>\n</a> // g", "x¦=¦<¦a¦b¦=¦'\\'¦>¦it's¦//c¦ ¦{¦d¦}¦<¦f¦/>¦</¦a¦>"],
    ['a.tsx', 'f = <T,>(a) => a < b // c', 'f¦=¦<¦T¦,¦>¦(¦a¦)¦=>¦a¦<¦b'],
    ['a.tsx', 'x = <A<B> c /> // d', 'x¦=¦<¦A¦<¦B¦>¦c¦/>'],
    [
      'a.rs',
      `fn a<'b>() { '"'; r#"c" // d"#; '\\'' } /* /* e */ f */ g`,
      `fn¦a¦<¦'¦b¦>¦(¦)¦{¦'"'¦;¦r#"c" // d"#¦;¦'\\''¦}¦g`,
    ],
    ['a.rs', 'br"a\\" r"b\\" br#"c"d"# // e', 'br"a\\"¦r"b\\"¦br#"c"d"#'],
    ['a.go', '//go:embed a\nb := `c\\` // d', '//go:embed a¦b¦:=¦`c\\`'],
    ['a.py', `a = rb'#' // \\\n 2 # b\n"""c\n# d"""`, `a¦=¦rb'#'¦//¦2¦"""c\n# d"""`],
    ['a.py', 'f"{a["#"]}" + b\nc', 'f"{a["#"]}" + b¦c'],
    ['A.java', 's = """\n// a\n"""; // b', 's¦=¦"""\n// a\n"""¦;'],
    ['a.sh', 'a=${#b} c#d $# # e\ncat <<-X\n# f\n\tX\ng', 'a=$¦{¦#b¦}¦c#d¦$#¦cat¦<<-X\n# f\n\tX¦g'],
    ['a.feature', '# a\nGiven "b  c" #1\n"""\n# d\n"""', 'Given¦"b  c"¦#¦1¦"""\n# d\n"""'],
    ['a.unknown', 'a // b "c  d" # e', 'a¦//¦b¦"c  d"¦#¦e'],
  ])('reads %s: %s', (file, text, expected) => expect(tokensOf(file, text)).toBe(expected));

  it('gives ascending tokens inside the text, whatever the text', () => {
    const pieces = [...'ab1 \n\r\\"\'`/*#<>{}$='.split(''), '${', '"""', 'r#"', '<<A', '</', 'é'];
    const files = ['a.ts', 'a.tsx', 'a.rs', 'a.go', 'a.py', 'a.java', 'a.sh', 'a.feature', 'a'];
    fc.assert(
      fc.property(
        fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: 'max' }),
        fc.constantFrom(...files),
        (text, file) =>
          wordsIn(file, text).every(
            ({ start, end }, at, all) => start >= (all[at - 1]?.end ?? 0) && start < end && end <= text.length,
          ),
      ),
      { numRuns: 5000 },
    );
  });
});

describe('codeOf', () => {
  it('is the same whatever the comments, space and line breaks', () => {
    expect(codeOf('a.ts', ' a>b /* c */ &&\r\n`d\r\ne`')).toBe('a > b && `d\ne`');
  });
});
