import { expect, test } from 'vitest';
import { mutant, suppressions } from './support';

const installed = (...modules: string[]) => ({
  '.venv/pyvenv.cfg': 'home = /usr/bin\nversion = 3.11.9\n',
  ...Object.fromEntries(modules.map((name) => [`.venv/lib/python3.11/site-packages/mutmut/${name}.py`, ''])),
});
const noEnvironment = { '.venv/pyvenv.cfg': '' };

test.for([
  ['x = [100,\n  2]\n', noEnvironment, false],
  ['x = [100,\n  2]\n', installed('__main__'), false],
  ['x = [100,\n  2]\n', installed('__main__', 'mutation/pragma_handling'), true],
  ['x = [100, 2]\n', noEnvironment, true],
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
