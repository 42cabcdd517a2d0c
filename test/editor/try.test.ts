import { describe, expect, it } from 'vitest';
import { commitAll } from '../support/cli';
import { write } from '../support/scratch';
import { expectSoon, sharedWindow } from './support/window';

const source = 'exports.free = (total) => total >= 50;\n';
const oldTests = `const assert = require('node:assert');
const test = require('node:test');
const { free } = require('../src/fee.js');
test('large', () => assert(free(90)));
`;

const open = sharedWindow((folder) => {
  write(folder, {
    'package.json': '{ "scripts": { "test": "node --test" } }',
    'src/fee.js': source.replace('>=', '>'),
    'test/fee.test.js': oldTests,
  });
  commitAll(folder);
  const newTests = "test('limit', () => assert(free(50)));\ntest('small', () => assert(!free(1)));\n";
  write(folder, { 'src/fee.js': source, 'test/fee.test.js': oldTests + newTests });
  return { file: 'src/fee.js' };
});

describe('trials in the editor', () => {
  it('tries a fault on the selection, saves it, and replays it from its hover', async (context) => {
    const { workbench, read } = await open(context);
    await workbench.goTo(1, source.indexOf('>=') + 1);
    await workbench.press('Shift+ArrowRight', 'Shift+ArrowRight');
    await workbench.run('Unproven: Try a Fault…');
    expect(await workbench.answer('Try a Fault', '>')).toBe('>=');
    await workbench.told('Noticed: 1 test fails with the fault: fee.test.js > limit.');
    expect(read('src/fee.js')).toBe(source);

    await workbench.toasts.getByText('Save Fault…').waitFor();
    await workbench.tidy();
    await workbench.run('Unproven: Save Last Fault…');
    await workbench.answer('Save Fault', 'An order of exactly 50 would pay.');
    await expectSoon(() => read('test/faults.toml')).toContain('replace = ">="\nwith = ">"');
    await workbench.open('src/fee.js');
    await expectSoon(() => workbench.marks()).toEqual({ fault: [1] });
    await workbench.showHover(1, source.indexOf('>=') + 2);
    await expectSoon(() => workbench.hoverText()).toMatch(/Saved fault.*by .*limit.*exactly 50 would pay/s);
    await workbench.clickInHover('Replay');
    await workbench.told('Noticed: 1 test fails');
  });

  it('says on each new test whether it would have failed', async (context) => {
    const { workbench } = await open(context);
    await workbench.open('test/fee.test.js');
    await workbench.run('Unproven: Would My New Tests Have Failed?');
    await expectSoon(() => workbench.marks()).toEqual({
      'note fails on the old code': [5],
      'note passes anyway': [6],
    });
  });
});
