import { expect, test } from 'vitest';
import { SourceText } from '../../../server/src/base/source-text';
import { coverageIgnores } from '../../../server/src/languages/ignores/ignores';

/** `label first-last: reason` of each, with a `b` after the lines when it hides only branches. */
function ignores(file: string, source: string) {
  const text = new SourceText(source);
  return coverageIgnores(file, text).map(
    ({ label, hides, reason, onlyBranches }) =>
      `${label} ${text.lineAt(hides.start)}-${text.lineAt(hides.end)}${onlyBranches ? 'b' : ''}${reason && `: ${reason}`}`,
  );
}

const cases: [string, string, ...string[]][] = [
  ['a.ts', '/* istanbul ignore next */\nfunction f() {\n  g();\n}\nh();', 'istanbul ignore next 2-4'],
  [
    'a.ts',
    '// istanbul ignore if: old browsers\nif (a) {\n  b();\n}\nelse c();\nd();',
    'istanbul ignore if 2-5b: old browsers',
  ],
  ['a.js', '/* istanbul  ignore else */\nif (a) b();', 'istanbul ignore else 2-2b'],
  ['a.js', '/* istanbul ignore file */\na();\nb();', 'istanbul ignore file 1-3'],
  ['a.js', '/* c8 ignore next 2 */\na();\nb();\nc();', 'c8 ignore next 2 1-3'],
  ['a.js', 'a(); /* c8 ignore next */\nb();', 'c8 ignore next 1-1'],
  ['a.js', '/* c8 ignore next */\na\n  .b()\n  .c()\nd()', 'c8 ignore next 2-4'],
  ['a.js', 'f(a, /* c8 ignore next */ () => {\n  b();\n});\nc();', 'c8 ignore next 1-3'],
  ['a.tsx', '/* v8 ignore start -- @preserve */\na();\n/* v8 ignore stop */\nb();', 'v8 ignore start 1-3'],
  ['a.ts', '/** v8 ignore start\n * only on Windows\n */\na();\nb();', 'v8 ignore start 1-5: only on Windows'],
  [
    'a.mjs',
    '/* node:coverage disable */ // slow\na();\n/* node:coverage enable */\nb();',
    'node:coverage disable 1-3: slow',
  ],
  ['a.mjs', '/* node:coverage ignore next 1 */\na();\nb();', 'node:coverage ignore next 1 1-2'],
  ['a.vue', '<p>// c8 ignore start</p>\n<script>\n/* v8 ignore next */\na();\n</script>', 'v8 ignore next 4-4'],
  ['a.py', 'if a:  # pragma: no cover - Windows\n    b()\n\n    c()\nelse:\n    d()', 'pragma: no cover 1-4: Windows'],
  ['a.py', 'x = f(\n    1,  #PRAGMA NO COVER\n)\ny = 2', 'PRAGMA NO COVER 1-3'],
  [
    'a.py',
    '@a  # noqa: E501 # pragma: nocover # type: ignore[misc]\n@b\ndef f():\n    g()\nh()',
    'pragma: nocover 1-4',
  ],
  ['a.py', 'while a:  # pragma: no branch\n    b()', 'pragma: no branch 1-2b'],
  ['a.py', 'a()\n# pragma: no cover\nb()', 'pragma: no cover 2-2'],
  ['a.go', 'func f() {\n\tif a { // coverage-ignore no way\n\t\tb()\n\t}\n\tc()\n}', 'coverage-ignore 2-4: no way'],
  ['a.cpp', 'a(); // LCOV_EXCL_LINE\nb(); /* LCOV_EXCL_BR_LINE */', 'LCOV_EXCL_LINE 1-1', 'LCOV_EXCL_BR_LINE 2-2b'],
  ['a.c', '// LCOV_EXCL_START\n// LCOV_EXCL_BR_STOP\n// LCOV_EXCL_STOP\na();', 'LCOV_EXCL_START 1-3'],
  ['a.rs', '// LCOV_EXCL_EXCEPTION_BR_START\na();', 'LCOV_EXCL_EXCEPTION_BR_START 1-2b'],
  ['a.sh', 'exit 1 # LCOV_UNREACHABLE_LINE', 'LCOV_UNREACHABLE_LINE 1-1'],
  ['a.rs', '/// Docs.\n#[coverage(off)]\nfn f<A, B>() {\n}\nfn g() {}', 'coverage(off) 2-4'],
  ['a.rs', '// Aborts.\n#[cfg_attr(coverage_nightly, coverage( off ))]\nfn f() {}', 'coverage(off) 2-3: Aborts.'],
  ['a.rs', 'mod a {\n#![no_coverage] // glue\nfn f() {}\n}\nfn g() {}', 'no_coverage 2-3: glue'],
  ['a.rs', '#[cfg(not(tarpaulin_include))]\nfn main() {}', 'cfg(not(tarpaulin_include)) 1-2'],
];

test.each(cases)('%s: %j', (file, source, ...expected) => {
  expect(ignores(file, source)).toEqual(expected);
  expect(ignores(file, source.replaceAll('\n', '\r\n'))).toEqual(expected);
});

test.each([
  ['a.ts', 'const a = "/* c8 ignore next */", b = `\n// v8 ignore start\n`, c = /[/* c8 ignore start */]/;'],
  [
    'a.ts',
    '// We never write istanbul ignore next here.\n/* c8 ignore stop */\n// pragma: no cover\n// coverage-ignore',
  ],
  ['a.py', 'a = "# pragma: no cover"\n"""\n# pragma: no cover\n"""\n# the pragma: no cover is banned'],
  ['a.go', 'var a = `\n// coverage-ignore`'],
  [
    'a.rs',
    '#![cfg_attr(nightly, feature(coverage_attribute))]\n// #[coverage(off)]\n#[doc = "coverage(off)"]\n#[coverage(on)]\nfn f() {}',
  ],
  ['a.c', 'puts("// LCOV_EXCL_LINE");'],
  ['a.md', '// LCOV_EXCL_LINE'],
])('%s hides nothing: %j', (file, source) => {
  expect(ignores(file, source)).toEqual([]);
});
