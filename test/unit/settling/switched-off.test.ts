import { expect, test } from 'vitest';
import { switchedOffTests } from '../../../server/src/runs/mutation/switched-off';
import { nestedPackages, ran, reported, trialOf } from './support';

const code = "test('kept', () => check(1));\ntest('lost', () => check(2));\n";
const today = {
  'web/empty.test.ts': '',
  'web/a.test.ts': code,
  'api/test/helper.ts': 'export const one = 1;\n',
  'web/vitest.config.ts': 'today',
};
const result = (name: string, outcome = 'passed', path = 'web/a.test.ts') => reported(name, outcome, { path });
const passing = (...tests) => ran('passed', { tests });
const both = passing(result('kept'), result('lost'));

async function switchedOff(now, then, reselecting = ['web/vitest.config.ts'], given = {}) {
  const tests = (read) => (read('web/vitest.config.ts') === 'today' ? now : then);
  const trial = await trialOf(today, { tests, ...given });
  const overlay = new Map([['web/vitest.config.ts', Buffer.from('before')]]);
  return { found: await switchedOffTests(trial, { overlay, reselecting }), runs: trial.runs, progress: trial.progress };
}

test.each([
  ['is left out', passing(result('kept'))],
  ['is skipped', passing(result('kept'), result('lost', 'skipped'))],
])('a test that passed at the merge base is switched off if it %s today', async (_name, now) => {
  const { found, progress } = await switchedOff(now, both, ['api/vitest.config.ts', 'web/vitest.config.ts']);
  expect(found).toEqual([{ file: 'web/a.test.ts', titles: ['lost'], code }]);
  expect(progress).toEqual(['Finding the tests that the edited settings leave out']);
});

test.each([
  ['all still run', both, both],
  ['it did not pass then either', passing(result('kept')), passing(result('kept'), result('lost', 'skipped'))],
  ['its file is gone', passing(), passing(result('other', 'passed', 'web/gone.test.ts'))],
  ['its file is emptied', passing(), passing(result('other', 'passed', 'web/empty.test.ts'))],
  ['the tests fail today', ran('failed', { tests: [] }), both],
  ['the command names no tests', ran('passed'), ran('passed')],
])('no test is switched off when %s', async (_name, now, then) => {
  expect((await switchedOff(now, then, undefined, { isQuiet: true })).found).toEqual([]);
});

test.each([
  ['are for another language', ['web/pytest.ini'], {}],
  ['are for a folder without tests', ['api/vitest.config.ts'], {}],
  ['are for tests that nothing runs', undefined, { options: {} }],
])('nothing runs when the edited settings %s', async (_name, reselecting, given) => {
  expect(await switchedOff(passing(), both, reselecting, given)).toMatchObject({ found: [], runs: [] });
});

test("only the package's own command runs, today and at the merge base", async () => {
  const folders = [];
  const tests = (_read, { folder }) => {
    folders.push(folder);
    return both;
  };
  const trial = await trialOf({ ...today, ...nestedPackages }, { tests, options: {} });
  await switchedOffTests(trial, { overlay: new Map(), reselecting: ['web/vitest.config.ts'] });
  expect(folders).toEqual(['web', 'web']);
});
