import { commonEdits, type Conforming, conforms } from '../../support/conformance';

const source = `export function over(a, b) {
  return a > b;
}
export function twice(n) {
  return n * 2;
}
export const four = twice(2);
export function wait(n) {
  while (n == 7);
}
`;
const more = `export const limit = 3 + 4;
export const pad = (width = 1 + 1) => width;
export function flaky(n) {
  return n + 40;
}
export function spoil(n, write) {
  if (n == 9) write('spoilt');
}
`;
const tests = `it('over', () => assert.deepEqual([shop.over(1, 1), shop.over(2, 1)], [false, true]));
it('twice', () => assert.equal(shop.twice(2), shop.four));
it('wait', () => shop.wait(1));
`;
const awkwardTests = (marker: string) => `it('limit', () => assert.equal(shop.limit, 7));
it('pad', () => assert.equal(shop.pad(), 2));
it('flaky', () => {
  if (shop.flaky(1) === 41 || fs.existsSync(${marker})) return;
  fs.writeFileSync(${marker}, '');
  throw new Error('Once.');
});
it('spoil', () => {
  assert.ok(!fs.existsSync('spoilt'));
  shop.spoil(1, (file) => fs.writeFileSync(file, ''));
});
`;

function runner(name: string, script: string, imports: string, rest: Partial<Conforming>): Conforming {
  const isModule = name !== 'jest';
  const head = isModule
    ? `${imports}import assert from 'node:assert';\nimport fs from 'node:fs';\nimport * as shop from '../src/shop.js';\n`
    : "const [assert, fs, shop] = [require('assert'), require('fs'), require('../src/shop.js')];\n";
  const plain = (text: string) =>
    isModule
      ? text
      : `${text.replaceAll('export ', '')}module.exports = { over, twice, four, wait, limit, pad, flaky, spoil };\n`;
  return {
    name,
    programs: [],
    file: 'src/shop.js',
    source,
    files: {
      'package.json': JSON.stringify({ type: isModule ? 'module' : 'commonjs', scripts: { test: script } }),
      'test/shop.test.js': head + tests,
    },
    awkward: (marker) => ({
      source: plain(source + more),
      files: { 'test/shop.test.js': head + tests + awkwardTests(marker) },
    }),
    expected: [...commonEdits, ['3 + 4', '3 - 4', 'killed'], ['1 + 1', '1 - 1', 'killed']],
    hasTool: false,
    withoutHang: name !== 'vitest',
    ...rest,
  };
}

conforms(
  runner('vitest', 'vitest run', "import { it } from 'vitest';\n", {
    packages: ['vitest', '@stryker-mutator'],
    hasTool: true,
  }),
);
conforms(runner('jest', 'jest', '', { programs: ['jest'], packages: ['jest'] }));
conforms(runner('mocha', 'mocha test', '', { programs: ['mocha'], packages: ['mocha'] }));
conforms(runner('node:test', 'node --test', "import { it } from 'node:test';\n", {}));
