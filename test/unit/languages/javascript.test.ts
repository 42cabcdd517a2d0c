import { describe, expect, it } from 'vitest';
import { mayHoldSkip } from '../../../server/src/languages/registry';
import { checkConstructs, functionNames, outlineOf } from './support';

describe('the JavaScript and TypeScript scan', () => {
  it.each<[string, ...string[]]>([
    [`it.skip('a', () => {})`, 'skip it.skip | a'],
    [`describe('s', () => { test.todo('a') })`, 'skip test.todo | s > a'],
    [`test.fixme('a', async ({ page }) => {})`, 'skip test.fixme | a'],
    [`test.describe.skip('s', () => {})`, 'skip test.describe.skip | s'],
    [`it.skipIf(isCi)('a', () => {})`, 'skip? it.skipIf | a'],
    [`it.runIf(isCi).each([1])('a %i', () => {})`, 'skip? it.runIf(isCi).each | a %i'],
    [`it.concurrent.skip.each([1])('a %i', () => {})`, 'skip it.concurrent.skip.each | a %i'],
    ["it.skip.each`\na\n${1}`('row $a', () => {})", 'skip it.skip.each | row $a'],
    [`xit('a', () => {}); xdescribe('s', () => {})`, 'skip xit | a', 'skip xdescribe | s'],
    [`it.only('a', () => {})`, 'only it.only | a'],
    [`fdescribe('s', () => {})`, 'only fdescribe | s'],
    [`it\n  .skip('a', () => {})`, 'skip it\n  .skip | a'],
    [`it['skip']('a', () => {})`, `skip it['skip'] | a`],
    [`it[url ? 'only' : 'x']('a', () => {})`, `only? it[url ? 'only' : 'x'] | a`],
    [`import { dbTest } from './db'; dbTest.skip('a', () => {})`, 'skip dbTest.skip | a'],
    [`import { withFlag } from './flags'; withFlag('f', () => { it.skip(name, body) })`, 'skip it.skip | name'],
    [`it('a')`, 'skip it | a'],
    [`it('a', (ctx) => { ctx.skip('why') })`, `skip ctx.skip('why') | a | why`],
    [`it('a', (ctx) => { ctx.skip(!url, 'why') })`, `skip? ctx.skip(!url, 'why') | a | why`],
    [`it('a', ({ skip, expect }) => { if (x) skip() })`, 'skip? skip() | a'],
    [`it('a', function () { if (url) return run(); this.skip() })`, 'skip? this.skip() | a'],
    [`describe('s', () => { before(function () { x || this.skip() }) })`, 'skip? this.skip() | s'],
    [`it('a', () => { pending('why') })`, `skip pending('why') | a | why`],
    [`test('a', () => { test.skip(true, 'why') })`, `skip test.skip(true, 'why') | a | why`],
    [`test.skip(({ mobile }) => mobile, 'why')`, `skip? test.skip(({ mobile }) => mobile, 'why') |  | why`],
    [`test('a', async ({}, info) => { test.info().skip() })`, 'skip test.info().skip() | a'],
    [`test('a', { skip: 'why' }, () => {})`, `skip skip: 'why' | a | why`],
    [`test('a', { skip: !url && 'why', only: false }, () => {})`, `skip? skip: !url && 'why' | a | why`],
    [`test('a', (t) => t.test('b', { todo: true }, () => {}))`, 'skip todo: true | a > b'],
    [`if (!url) { it.skip('a', () => {}) }`, 'skip? it.skip | a'],
    [`(url ? describe : describe.skip)('s', () => {})`, 'skip? (url ? describe : describe.skip) | s'],
    [
      `const live = url ? test : test.skip; live('a', () => {}); live.each([1])('b', f)`,
      'skip? live | a',
      'skip? live.each | b',
    ],
    [`const when = (c) => (c ? it : it.skip); when(x)('a', () => {})`, 'skip? when | a'],
    [`export const onLinux = it.skipIf(!linux)`, 'skip? it.skipIf(!linux) | onLinux'],
    [`import { it as check } from 'vitest'; check.skip('a', () => {})`, 'skip check.skip | a'],
    [`import * as v from 'vitest'; v.describe.skip('s', () => {})`, 'skip v.describe.skip | s'],
    [`import check from 'node:test'; check.todo('a')`, 'skip check.todo | a'],
    [`const { test: check } = require('node:test'); check.skip('a', () => {})`, 'skip check.skip | a'],
    [`import { test as base } from '@playwright/test'; const t = base.extend({}); t.skip('a', f)`, 'skip t.skip | a'],
    [`export function need(context) { if (!db) context.skip('no db') }`, `skip? context.skip('no db') | need | no db`],
  ])('finds %s', async (source, ...expected) => {
    await checkConstructs('a.test.js', source, expected);
    await checkConstructs('a.test.ts', source, expected);
  });

  it.each([
    `// it.skip('a', () => {})\n/* xit('b') */ const s = "it.skip('c', f)"`,
    `it('a', () => { rows.skip(1); query.find().skip(10).limit(5); stream.skip(n) })`,
    `it.each([[q]])('a', (query) => { query.skip(n) })`,
    "const it = (title) => title; write(it('a'), `${it('b')}`)",
    `const it = items[Symbol.iterator](); it.skip(1); const rest = it.skip(count)`,
    `import { users } from './db'; users.skip(n); users.only('name'); const rest = users.skip; rest(1)`,
    `class Reader { read() { this.skip(); this.skip(2) } }`,
    `function page(cursor) { cursor.skip(offset) }`,
    `it('a', () => { expect(/a/.test('a')).toBe(true); map.fit(bounds); fit(points, 2) })`,
    `it('a', { skip: false, timeout: 5 }, () => {}); it.fails('b', () => {}); find({ skip: 10 })`,
  ])('finds nothing in %s', (source) => checkConstructs('a.test.ts', source, []));

  it('knows a helper by the type of its parameter', () =>
    checkConstructs('src/need.ts', 'export const need = (c: TestContext) => { c.skip() }', ['skip? c.skip() | need']));

  it('does not parse ordinary code', () => {
    expect(mayHoldSkip('a.ts', "// only read this\nconst skipped = /a/.test('a');\nit('adds', () => {});")).toBe(false);
    expect(mayHoldSkip('notes.txt', 'it.skip(')).toBe(false);
  });

  it('tells a helper that prints a marker from a test file that quotes one', async () => {
    const helper = 'export function need(t) { console.log(`CI-SKIP component=db test=${t.name}`); t.skip() }';
    expect((await outlineOf('test/need.js', helper)).printsMarker).toBe(true);
    expect((await outlineOf('test/need.js', `${helper}; it.skip('a', f)`)).printsMarker).toBe(false);
    expect((await outlineOf('test/need.js', '// CI-SKIP component=db')).printsMarker).toBe(false);
  });

  it('lists named functions with their class', async () => {
    const source = `function a() { const b = () => [1].map((x) => x); }
      export class Cart { add() {} total = () => 1; static of() { function inner() {} } }
      const o = { m() {}, p: function () {} }; exports.q = () => <a>it's</a>;`;
    const expected = ['a', 'b', 'Cart.add', 'Cart.total', 'Cart.of', 'inner', 'm', 'p', 'exports.q'];
    expect(await functionNames('a.tsx', source)).toEqual(expected);
    expect(await functionNames('a.jsx', source)).toEqual(expected);
  });

  it('counts offsets in UTF-16 units', () =>
    checkConstructs('a.test.ts', `// é😀\nit.skip('😀\\'s', f)`, [`skip it.skip | 😀's`]));
});
