import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { copyDemo } from '../../scripts/lib/demo.mjs';
import { repository } from '../../scripts/lib/dependencies.mjs';
import { findEditor } from '../../scripts/lib/editors.mjs';
import { needComponent } from '../support/components';
import { scratch } from '../support/scratch';

it('serves Neovim with the documented set-up', (context) => {
  const nvim = findEditor('nvim');
  needComponent(context, 'nvim', nvim !== null, 'no Neovim: run node scripts/install-editors.mjs');
  const setUp = /```lua\n(.*?)```/s.exec(readFileSync(join(repository, 'docs/editor.md'), 'utf8'))[1];
  const home = scratch({ 'init.lua': setUp });
  const project = scratch();
  copyDemo(project);
  execFileSync('git', ['init'], { cwd: project, stdio: 'pipe' });
  mkdirSync(join(home, 'bin'));
  symlinkSync(join(repository, 'dist/cli.js'), join(home, 'bin/unproven'));

  const session = join(import.meta.dirname, 'support/neovim-session.lua');
  const result = join(home, 'result.json');
  execFileSync(nvim, ['--headless', '-n', '-i', 'NONE', '-u', join(home, 'init.lua'), '-S', session], {
    cwd: project,
    stdio: 'pipe',
    timeout: 240_000,
    env: {
      ...process.env,
      ...Object.fromEntries(['CONFIG', 'DATA', 'STATE', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, home])),
      PATH: [join(home, 'bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
      SESSION_RESULT: result,
    },
  });

  const seen = JSON.parse(readFileSync(result, 'utf8'));
  expect(seen).toEqual({
    survivors: [10, 10, 13, 18, 22, 26, 37],
    uncovered: [11],
    hover: expect.stringContaining('+ return lines.filter((line) => line.sku === sku);'),
    comment: expect.stringMatching(/^ {2}\/\/ Stryker disable next-line EqualityOperator: ?$/),
    survivorsWithoutReason: [10, 10, 13, 18, 23, 27, 38],
    survivorsWithReason: [10, 10, 13, 18, 27, 38],
    entry: expect.stringMatching(/caps a line at twenty"\nconstruct = "it.todo"\n.*\nreason = ""/),
    skipsWithoutReason: [24, 27],
    skipsWithReason: [24],
  });
  // Only our own client could follow a link to a command.
  expect(seen.hover).not.toContain('command:');
});
