import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, inject, type TestContext } from 'vitest';
import { repository } from '../../../scripts/lib/dependencies.mjs';
import { needComponent } from '../../support/components';
import { openWindow } from './launch.mjs';
import { patience, type Workbench } from './workbench.mjs';

/** Each of these characters is escaped in a URI, and `%41` changes if that is decoded twice. */
const awkwardName = 'my shöp %41 #1';

interface Layout {
  /** Relative to the folder; the folder itself by default. */
  workspace?: string;
  file?: string;
  settings?: Record<string, unknown>;
  /** The workspace has no folder. */
  empty?: boolean;
}

/**
 * One window for the tests of a file, on a scratch folder that `prepare` fills. A window takes seconds to open, so the
 * tests share it, and each works on lines that the others leave alone.
 *
 * vitest cannot load a file from a folder with `#` in its name, or measure one with `%`. So for tests that run it, the
 * folder that the editor opens is a `link` to one with a plain name.
 */
export function sharedWindow(prepare: (folder: string) => Layout, { link = false } = {}) {
  let parent: string | undefined;
  let opening: Promise<Workbench> | undefined;
  afterAll(async () => {
    await (await opening?.catch(() => undefined))?.close();
    if (parent) rmSync(parent, { recursive: true, force: true, maxRetries: 5 });
  });

  return async (context: TestContext) => {
    const editor = inject('editor');
    needComponent(context, 'editor', editor !== null, 'no editor: run node scripts/install-editors.mjs');
    parent ??= realpathSync(mkdtempSync(join(tmpdir(), 'unproven-window-')));
    const folder = join(parent, awkwardName);
    if (!opening) {
      const real = link ? join(parent, 'shop') : folder;
      mkdirSync(real);
      if (link) symlinkSync(real, folder, 'junction');
      const { workspace = '', file, ...rest } = prepare(real);
      opening = openWindow(editor, { workspace: join(folder, workspace), file: file && join(folder, file), ...rest });
    }
    const workbench = await opening;
    context.onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail') {
        const path = join(repository, '.vscode-test', `${task.name.replace(/\W+/g, '-')}.png`);
        await workbench.page.screenshot({ path });
        console.error(`The window at the failure: ${path}`);
      }
      await workbench.tidy();
    });
    return { workbench, folder, read: (file: string) => readOrNull(join(folder, file)) };
  };
}

/** An expectation that holds as soon as the editor has caught up. */
export function expectSoon<T>(look: () => T | Promise<T>) {
  return expect.poll(look, { timeout: patience, interval: 100 });
}

function readOrNull(path: string) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return null;
  }
}
