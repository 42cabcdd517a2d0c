import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judged } from '../support/cli';
import { reachOf } from '../support/reach';
import { useRealTools } from '../support/real-tools';
import { scratch } from '../support/scratch';

test("Cargo's coverage run says which target runs each function", async (context) => {
  useRealTools(context, 'cargo-llvm-cov');
  const folder = scratch({
    '.gitignore': 'target\n',
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'build.rs': 'fn main() {}\n',
    'src/lib.rs': `${['fee', 'tax', 'idle'].map((name) => `pub fn ${name}() -> u8 {\n    1\n}\n`).join('')}#[test]\nfn fees() {\n    fee();\n}\n`,
    'tests/tax.rs': '#[test]\nfn taxes() {\n    shop::tax();\n}\n',
  });
  expect((await reachOf(folder, 'src/lib.rs')).slice(0, 3)).toEqual([['src/lib.rs'], ['tests/tax.rs'], []]);
});

const names = ['Fee', 'Tax', 'Idle'];
const sources = names.map((name) => `src/main/java/shop/${name}.java`);
const tests = names.slice(0, 2).map((name) => `src/test/java/shop/${name}Test.java`);
const gradle = `plugins { id 'java' }
repositories { mavenCentral() }
dependencies {
  testImplementation 'org.junit.jupiter:junit-jupiter:5.12.2'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test { useJUnitPlatform() }
`;

test.for([
  ['mvn', { 'pom.xml': readFileSync(join(import.meta.dirname, 'projects/java-tolls/pom.xml'), 'utf8') }],
  ['gradle', { 'build.gradle': gradle, 'settings.gradle': "rootProject.name = 'shop'\n" }],
] as const)("%s's coverage run says which class runs each class, and measures as before", async (given, context) => {
  useRealTools(context, given[0]);
  const source = (name: string) =>
    `package shop;\n\ninterface ${name} {\n    static int of() {\n        return 1;\n    }\n}\n`;
  const calling = (name: string) =>
    `package shop;\n\nclass ${name}Test {\n    @org.junit.jupiter.api.Test void works() throws Exception {\n        Thread.sleep(200);\n        ${name}.of();\n        Thread.sleep(200);\n    }\n}\n`;
  const folder = scratch({
    '.gitignore': 'target\nbuild\n.gradle\n',
    ...given[1],
    ...Object.fromEntries(sources.map((file, at) => [file, source(names[at])])),
    ...Object.fromEntries(tests.map((file, at) => [file, calling(names[at])])),
  });
  expect(await reachOf(folder, ...sources)).toEqual([[tests[0]], [tests[1]], []]);
  expect((await judged(folder)).places('uncovered')).toEqual([`${sources[2]}:5`]);
});
