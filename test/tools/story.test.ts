import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rowsOf, tellStory } from '../support/story';

const each = <Item>(items: Item[], text: (item: Item) => string) => items.map(text).join('');

tellStory({
  name: 'Rust',
  programs: ['cargo'],
  files: { 'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n[lib]\ndoctest = false\n' },
  source: (functions) => ({
    'src/lib.rs': each(
      functions,
      ([name, parameter, condition]) => `pub fn ${name}(${parameter}: i32) -> bool {\n    ${condition}\n}\n\n`,
    ),
  }),
  tests: (cases) => ({
    'tests/shop.rs': each(
      Object.entries(cases),
      ([name, own]) =>
        `#[test]\nfn checks_${name}() {\n${each(rowsOf(own), ([n, is]) => `    assert_eq!(shop::${name}(${n}), ${is});\n`)}}\n`,
    ),
  }),
});

tellStory({
  name: 'Java',
  programs: ['mvn'],
  files: { 'pom.xml': readFileSync(join(import.meta.dirname, 'projects/java-tolls/pom.xml'), 'utf8') },
  source: (functions) => ({
    'src/main/java/shop/Shop.java': `package shop;\n\nclass Shop {\n${each(
      functions,
      ([name, parameter, condition]) =>
        `    static boolean ${name}(int ${parameter}) {\n        return ${condition};\n    }\n\n`,
    )}}\n`,
  }),
  tests: (cases) => ({
    'src/test/java/shop/ShopTest.java': `package shop;\n\nimport org.junit.jupiter.api.*;\n\nclass ShopTest {\n${each(
      Object.entries(cases),
      ([name, own]) =>
        `    @Test void ${name}() {\n${each(rowsOf(own), ([n, is]) => `        Assertions.assertEquals(${is}, Shop.${name}(${n}));\n`)}    }\n`,
    )}}\n`,
  }),
});
