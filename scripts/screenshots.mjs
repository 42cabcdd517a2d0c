// Takes the screenshots in docs/images from the real editor, with the packaged extension and the demo.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { copyDemo, lendPackages } from './lib/demo.mjs';
import { ensureDependencies, repository } from './lib/dependencies.mjs';
import { hasDisplay, installBrowser, installEditor } from './lib/editors.mjs';

ensureDependencies();
const { openWindow, startEditor } = await import('../test/editor/support/launch.mjs');
if (!hasDisplay()) {
  installEditor('code-server');
  installBrowser();
}
const { editor, stop } = await startEditor();
if (!editor) throw new Error('There is no editor. Run node scripts/install-editors.mjs.');

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'unproven-screenshots-')));
const shop = join(scratch, 'shop');
copyDemo(shop);
const size = { width: 1240, height: 860 };
const settings = {
  'workbench.colorTheme': 'Dark Modern',
  'breadcrumbs.enabled': false,
  'editor.matchBrackets': 'never',
  'editor.fontFamily': "'DejaVu Sans Mono', Menlo, Consolas, monospace",
  'editor.fontSize': 13,
  'editor.hover.above': false,
};
let workbench;
try {
  workbench = await openWindow(editor, {
    workspace: shop,
    file: join(shop, 'src/cart.ts'),
    size,
    settings,
  });
  await takeHero();
  await takeView();
  await takeProof();
} finally {
  await workbench?.close();
  await stop();
  rmSync(scratch, { recursive: true, force: true });
}

async function takeHero() {
  await workbench.run('View: Toggle Primary Side Bar Visibility');
  await workbench.run('Problems: Focus on Problems View');
  await workbench.open('src/cart.ts');
  await workbench.showHover(22, 43);
  await workbench.hover.getByText('Mark as equivalent').waitFor();
  await save('hero.png');
}

async function takeView() {
  await workbench.tidy();
  await workbench.run('View: Toggle Panel Visibility');
  await workbench.showView();
  await workbench.viewAction('grams < 2000', 'Show Mutant Diff');
  await workbench.group.locator('.char-delete').first().waitFor();
  await save('view.png');
}

/** The demo as a repository with no reports, and a new function whose test misses its limit. */
async function takeProof() {
  await workbench.close();
  const folder = join(scratch, 'proof', 'shop');
  copyDemo(folder);
  lendPackages(folder);
  for (const path of ['coverage', 'reports']) rmSync(join(folder, path), { recursive: true });
  appendFileSync(join(folder, 'unproven.toml'), '\n[mutation]\ntool = "unproven"\n');
  appendFileSync(join(folder, '.gitignore'), 'node_modules\n');
  for (const words of [
    ['init', '-b', 'main'],
    ['add', '.'],
    ['commit', '-m', 'Start'],
  ])
    execFileSync('git', ['-c', 'user.name=Demo', '-c', 'user.email=demo@example.invalid', ...words], { cwd: folder });
  writeFileSync(
    join(folder, 'src/gift.ts'),
    'export function giftWrapCents(totalCents: number): number {\n  if (totalCents >= 5000) return 0;\n  return 350;\n}\n',
  );
  writeFileSync(
    join(folder, 'test/gift.test.ts'),
    "import { expect, it } from 'vitest';\nimport { giftWrapCents } from '../src/gift';\n\nit('wraps large orders for free', () => {\n  expect([9000, 100].map(giftWrapCents)).toEqual([0, 350]);\n});\n",
  );
  const bin = join(scratch, 'bin');
  mkdirSync(bin);
  writeFileSync(
    join(bin, 'unproven'),
    `#!/bin/sh\nexec node ${JSON.stringify(join(repository, 'dist/cli.js'))} "$@"\n`,
    { mode: 0o755 },
  );
  const shell = { path: 'bash', args: ['--norc'], env: { PS1: '$ ', PATH: `${bin}:${process.env.PATH}` } };
  const terminal = {
    'terminal.integrated.profiles.linux': { plain: shell },
    'terminal.integrated.defaultProfile.linux': 'plain',
  };
  workbench = await openWindow(editor, {
    workspace: folder,
    file: join(folder, 'src/gift.ts'),
    size,
    settings: { ...settings, ...terminal, 'workbench.panel.defaultLocation': 'right' },
  });
  await workbench.run('View: Toggle Primary Side Bar Visibility');
  await workbench.run('Terminal: Create New Terminal');
  await workbench.page.waitForTimeout(2000);
  for (let step = 0; step < 6; step++) await workbench.run('Terminal: Resize Terminal Left');
  await workbench.page.keyboard.type('clear; unproven prove\n');
  await workbench.page.waitForTimeout(20_000);
  await workbench.showHover(2, 12);
  await workbench.hover.getByText('Mark as equivalent').waitFor();
  await save('prove.png');
}

async function save(name) {
  await workbench.page.mouse.move(1, 1);
  // Colouring and scrolling have no end that can be waited on.
  await workbench.page.waitForTimeout(1500);
  await workbench.page.screenshot({ path: join(repository, 'docs/images', name) });
  console.log(`Wrote docs/images/${name}`);
}
