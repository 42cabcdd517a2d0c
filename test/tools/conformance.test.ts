import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commonEdits, conforms } from '../support/conformance';

const rust = `pub fn over(a: i32, b: i32) -> bool { a > b }
pub const fn twice(n: i32) -> i32 { n * 2 }
pub const FOUR: i32 = twice(2);
pub fn wait(n: i32) { while n == 7 { std::hint::black_box(n); } }
`;
const rustTest = (name: string, body: string) => `#[test]\nfn ${name}() { ${body} }\n`;

conforms({
  name: 'Rust',
  programs: ['cargo-mutants'],
  file: 'src/lib.rs',
  source: rust,
  files: {
    'Cargo.toml':
      '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n[features]\nbulk = []\n',
    'tests/shop.rs':
      rustTest('over', 'assert!(!shop::over(1, 1) && shop::over(2, 1));') +
      rustTest('twice', 'assert_eq!(shop::twice(2), shop::FOUR);') +
      rustTest('wait', 'shop::wait(1);'),
  },
  awkward: (marker) => ({
    source: `${rust}pub fn flaky(n: i32) -> i32 { n + 40 }
pub fn spoil(n: i32) { if n == 9 { let _ = std::fs::create_dir("spoilt"); } }
#[cfg(feature = "bulk")]
pub fn bulk(n: i32) -> i32 { n + 50 }
`,
    files: {
      'tests/more.rs':
        rustTest('flaky', `assert!(shop::flaky(1) == 41 || std::fs::create_dir(${marker}).is_err());`) +
        rustTest('spoil', 'assert!(std::fs::metadata("spoilt").is_err()); shop::spoil(1);'),
    },
  }),
  expected: [...commonEdits, ['n + 50', 'n - 50', 'unbuilt'], ['a > b', 'a > "b"', 'invalid']],
});

const java = (more = '') => `package shop;

class Shop {
    static boolean over(int a, int b) { return a > b; }
    static int twice(int n) { return n * 2; }
    static void pause(int n) { while (n == 7) { Thread.yield(); } }
${more}}
`;
const javaTests = (name: string, bodies: Record<string, string>) => ({
  [`src/test/java/shop/${name}.java`]: `package shop;\n\nimport org.junit.jupiter.api.*;\n\nclass ${name} {\n${Object.entries(
    bodies,
  )
    .map(([title, holds]) => `    @Test void ${title}() { ${holds} }\n`)
    .join('')}}\n`,
});

conforms({
  name: 'Java',
  programs: ['mvn'],
  file: 'src/main/java/shop/Shop.java',
  source: java(),
  files: {
    'pom.xml': readFileSync(join(import.meta.dirname, 'projects/java-tolls/pom.xml'), 'utf8')
      .replaceAll('com.example.tolls', 'shop')
      .replaceAll('com.example', 'shop'),
    ...javaTests('ShopTest', {
      over: 'Assertions.assertTrue(!Shop.over(1, 1) && Shop.over(2, 1));',
      twice: 'Assertions.assertEquals(Shop.twice(2), Shop.twice(2));',
      pause: 'Shop.pause(1);',
    }),
  },
  awkward: (marker) => ({
    source: java(
      '    static int flaky(int n) { return n + 40; }\n    static void spoil(int n) { if (n == 9) new java.io.File("spoilt").mkdir(); }\n',
    ),
    files: javaTests('MoreTest', {
      flaky: `Assertions.assertTrue(Shop.flaky(1) == 41 || !new java.io.File(${marker}).mkdir());`,
      spoil: 'Assertions.assertFalse(new java.io.File("spoilt").exists()); Shop.spoil(1);',
    }),
  }),
  expected: [...commonEdits, ['a > b', 'a > "b"', 'invalid']],
  timeoutSeconds: 30,
});
