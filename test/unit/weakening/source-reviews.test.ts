import { describe, expect, test } from 'vitest';
import { type After, type Before, effectsOf, entry, fileNamed } from './source-change';

/** Each case ends with `file:line` of the reviews that the change adds. */
function check(cases: [name: string, before: Before, after: After, ...places: string[]][]) {
  test.each(cases)('%s', async (_, before, after, ...places) => {
    expect((await effectsOf(before, after)).reviews.map(({ file, line }) => `${file}:${line}`)).toEqual(places);
  });
}

describe('an entry', () => {
  const [list, ledger] = ['skip-allowlist.toml', 'equivalent-mutants.toml'];
  const needs = (component: string, reason?: string) => entry(`[[skip]]\ncomponent = "${component}"`, reason);
  const redis = { [list]: needs('redis') };
  const inPackage = (folder: string) => ({
    [`${folder}/unproven.toml`]: '# A package.\n',
    [`${folder}/${list}`]: needs('redis'),
  });

  check([
    ['added after another', redis, { [list]: needs('redis') + needs('kafka') }, `${list}:6`],
    ['with another reason', redis, { [list]: needs('redis', 'No job starts a server.') }, `${list}:1`],
    ['added to the ledger', {}, { [ledger]: '[[mutant]]\nfile = "lib/z.ts"\n' }, `${ledger}:1`],
    ["copied to a package's list", redis, inPackage('p'), `p/${list}:1`],
    ['in a list that did not parse', { [list]: `${needs('redis')}[[` }, redis, `${list}:1`],
    ['is not new with its keys in another order', redis, { [list]: `${entry('[[skip]]')}component = "redis"\n` }],
    ['is not new in a list that moves', redis, { [list]: null, [`test/${list}`]: needs('redis') }],
    [
      'is not new in a package that moves',
      inPackage('p'),
      { 'p/unproven.toml': null, [`p/${list}`]: null, ...inPackage('q') },
    ],
    ['is none in a list that does not parse', {}, { [list]: `${needs('redis')}[[` }],
    ['is none in the wrong list', {}, { [ledger]: needs('redis') }],
  ]);

  test('is listed with what it excuses and why, or by its heading when it excuses nothing', async () => {
    const { reviews } = await effectsOf({}, { [list]: `${needs('redis')}[[native]]\n` });
    expect(reviews).toEqual([
      { file: list, line: 1, subject: 'every skip for redis', reason: 'These need a database server.' },
      { file: list, line: 6, subject: '[[native]]', reason: '' },
    ]);
  });
});

describe('a suppression', () => {
  const [a, b] = [fileNamed('a.ts'), fileNamed('b.ts')];
  const reason = 'the order makes no difference';
  const off = `// Stryker disable next-line all: ${reason}`;
  const [pay, log, end] = ['pay(1 > 2);', 'log(3 > 4);', 'end(5 > 6);'];

  check([
    ['added under two like it', a(off, pay, off, log, end), a(off, pay, off, log, off, end), 'a.ts:5'],
    ['with another reason', a(off, pay), a(`${off} here`, pay), 'a.ts:1'],
    [
      'added while a later file keeps its own',
      { ...a(pay), ...b(off, log) },
      { ...a(off, pay), ...b(off, log, end) },
      'a.ts:1',
    ],
    ['added while the manual drops its example', { ...a(pay), 'a.md': off }, { ...a(off, pay), 'a.md': '' }, 'a.ts:1'],
    ['is not new in a file that stays as it was', a(off, pay), b(log)],
    ['is not new when it is indented', a(off, pay), a('{', `  ${off}`, `  ${pay}`, '}')],
    ['is not new when it moves to a new file', a(off, pay, log), { ...a(log), ...b(off, pay) }],
  ]);

  test('needs a real reason', async () => {
    const { found, messages } = await effectsOf(a(pay, log), a(off, pay, off.replace(reason, 'later'), log));
    expect([...found, ...messages]).toEqual([
      'a.ts:3 fails',
      'This change suppresses mutants with no real reason: All mutants excluded on line 4. Test the code, or give a reason of 15 characters or more in the suppression.',
    ]);
  });

  test('is listed with what it excuses and why', async () => {
    expect((await effectsOf(a(pay), a(off, pay))).reviews).toEqual([
      { file: 'a.ts', line: 1, subject: 'All mutants excluded on line 2', reason },
    ]);
  });
});
