import { expect, test } from 'vitest';
import { mutant, suppressions } from './support';

const installed = (...modules: string[]) => ({
  '.venv/pyvenv.cfg': 'home = /usr/bin\nversion = 3.11.9\n',
  ...Object.fromEntries(modules.map((name) => [`.venv/lib/python3.11/site-packages/mutmut/${name}.py`, ''])),
});
const oldReport = { 'report.json': '{"exit_code_by_key": {}, "durations_by_key": {}, "type_check_error_by_key": {}}' };

// Without a report of its own, a case has one from a current release.
test.for([
  ['x = [100,\n  2]\n', {}, true],
  ['x = [100,\n  2]\n', oldReport, false],
  ['x = [100,\n  2]\n', { 'report.json': '' }, false],
  ['x = [100,\n  2]\n', installed('__main__'), false],
  ['x = [100,\n  2]\n', { ...oldReport, ...installed('__main__', 'mutation/pragma_handling') }, true],
  ['x = [100, 2]\n', oldReport, true],
] as const)('%j with %j takes a pragma: %s', async ([text, files, offered]) => {
  const target = mutant({
    tool: 'mutmut',
    file: 'a.py',
    range: { start: 5, end: 8 },
    original: '100',
    replacement: '101',
  });
  const plan = await suppressions({ ...files, 'a.py': text }).plan([target], async () => [target], 'why');
  expect('edits' in plan).toBe(offered);
});
