// Takes the screenshots in docs/images from the real editor, with the packaged extension and the demo.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { copyDemo } from './lib/demo.mjs';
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
let workbench;
try {
  workbench = await openWindow(editor, {
    workspace: shop,
    file: join(shop, 'src/cart.ts'),
    size: { width: 1240, height: 860 },
    settings: {
      'workbench.colorTheme': 'Dark Modern',
      'breadcrumbs.enabled': false,
      'editor.matchBrackets': 'never',
      'editor.fontFamily': "'DejaVu Sans Mono', Menlo, Consolas, monospace",
      'editor.fontSize': 13,
      'editor.hover.above': false,
    },
  });
  await takeHero();
  await takeView();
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

async function save(name) {
  await workbench.page.mouse.move(1, 1);
  // Colouring and scrolling have no end that can be waited on.
  await workbench.page.waitForTimeout(1500);
  await workbench.page.screenshot({ path: join(repository, 'docs/images', name) });
  console.log(`Wrote docs/images/${name}`);
}
