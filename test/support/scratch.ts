import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export const fixtures = join(import.meta.dirname, '../fixtures');

/** A folder with these files, removed when the test ends. All of them get one time, as in a fresh clone. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'unproven-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  write(folder, files);
  levelTimes(folder);
  return folder;
}

/** A scratch copy of a fixture project, without its `reference/` folder, with `files` laid over it. */
export function scratchFixture(name: string, files: Record<string, string | Uint8Array> = {}) {
  const folder = scratch();
  cpSync(join(fixtures, name), folder, { recursive: true, filter: (path) => basename(path) !== 'reference' });
  write(folder, files);
  levelTimes(folder);
  return folder;
}

export function write(folder: string, files: Record<string, string | Uint8Array>) {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), content);
  }
}

export function setAge(path: string, minutes: number) {
  const time = new Date(Date.now() - minutes * 60_000);
  utimesSync(path, time, time);
}

/** Ten minutes ago, so that whatever a test writes next is plainly newer. */
function levelTimes(folder: string) {
  const time = new Date(Date.now() - 600_000);
  for (const entry of readdirSync(folder, { recursive: true })) utimesSync(join(folder, String(entry)), time, time);
}
