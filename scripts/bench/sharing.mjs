// The size of what `push` stores, and the size and opening time of the HTML page.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { findBrowser } from '../lib/editors.mjs';
import { cli } from './processes.mjs';
import { timed } from './server.mjs';
import { inTurn, ms, row, times } from './table.mjs';

const megabytes = (bytes) => `${(bytes / 1e6).toFixed(2)} MB`;

/** `mutated` gives the workspace of 5,000 files and 100,000 mutants. */
export function sharingRows(runs, folderOf, mutated) {
  const pageOf = (folder) => {
    const file = `${folder}.html`;
    spawnSync(process.execPath, [cli, 'check', folder, '--also', `html=${file}`]);
    return file;
  };
  return {
    push() {
      const folder = folderOf('pushed', (copy) =>
        cpSync(mutated(), copy, { recursive: true, preserveTimestamps: true }),
      );
      const git = (...args) => execFileSync('git', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
      git('init', '--quiet');
      git('init', '--quiet', '--bare', `${folder}.git`);
      git('config', 'remote.origin.url', `${folder}.git`);
      git('add', 'src');
      git('-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Start', '--allow-empty');
      execFileSync(process.execPath, [cli, 'push'], { cwd: folder });
      const size = Number(
        git('-C', `${folder}.git`, 'ls-tree', '-r', '--format=%(objectsize)', 'refs/unproven/results'),
      );
      row('100,000 pushed results', megabytes(size), '', '', 'under 5 MB', size < 5e6);
    },
    async page() {
      const small = folderOf('one-file', (folder) => {
        mkdirSync(folder);
        writeFileSync(join(folder, 'a.js'), 'a();\n');
        writeFileSync(join(folder, 'lcov.info'), 'SF:a.js\nDA:1,0\nend_of_record\n');
      });
      const files = [mutated(), small].map(pageOf);
      const browser = await chromium.launch({
        executablePath: findBrowser(),
        args: ['--disable-background-networking'],
      });
      const open = (file) => async () => {
        const page = await browser.newPage({ offline: true });
        const time = await timed(async () => {
          await page.goto(pathToFileURL(file).href);
          await page.locator('main h2').first().waitFor();
        });
        await page.close();
        return { time };
      };
      const [large, one] = await inTurn(runs, ...files.map(open));
      await browser.close();
      const [{ size }, ratio] = [statSync(files[0]), large.time / one.time];
      const [work, goal] = ['The HTML page of 100,000 mutants opens', '3×, under 25 MB'];
      row(
        work,
        `${ms(large.time)}, ${megabytes(size)}`,
        `${ms(one.time)} for one file`,
        `${times(ratio)} the time`,
        goal,
        ratio <= 3 && size < 25e6,
      );
    },
  };
}
