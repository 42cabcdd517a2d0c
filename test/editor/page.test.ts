// The page of `--format html`, in Chromium.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, it, onTestFinished } from 'vitest';
import { findBrowser } from '../../scripts/lib/editors.mjs';
import { commitAll, edit, git, judged, unproven } from '../support/cli';
import { needComponent } from '../support/components';
import { junit, lcov, stryker } from '../support/made-reports';
import { scratch } from '../support/scratch';

const hostile = '</script><img src=x onerror=document.title=1><!--';
const file = 'src/<b onclick=x>&amp; #1 %41/fee.js';
const source = `// ${hostile}\nexport function fee(a, b) {\n  if (a > b) return '${hostile}';\n  return 0;\n}\n`;

it('opens with no network, keeps hostile text as text, and works by search, filter, link and keyboard', async (context) => {
  const browserPath = findBrowser();
  needComponent(context, 'editor', browserPath !== null, 'install Chromium');
  const folder = scratch({
    [file]: source,
    'src/other.js': 'export const other = 1;\n',
    'test/fee.test.js': `it.skip('${hostile}', () => {});\nit('runs', () => check());\n`,
    'junit.xml': junit('test/fee.test.js', { [hostile]: 'skipped', runs: 'passed' }),
    'coverage/lcov.info': lcov({ [file]: [1, 1, 1, 0] }),
    'reports/mutation/mutation.json': stryker({ [file]: [source, ['a > b', 'a >= b', 'Survived']] }),
  });
  const review = ['--reason', `It needs ${hostile}`, '--owner', 'core', '--runs-for-real', 'nightly'];
  await unproven(folder, 'allow', (await judged(folder)).of('skip')[0].id, ...review);
  const written = join(scratch(), 'unproven.html');
  expect((await unproven(folder, 'check', '--also', `html=${written}`)).status).toBe(1);

  const browser = await chromium.launch({ executablePath: browserPath, args: ['--disable-background-networking'] });
  onTestFinished(() => browser.close());
  const page = await (await browser.newContext({ offline: true })).newPage();
  const troubles: string[] = [];
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('console', (message) => troubles.push(message.text()));
  page.on('request', (request) => request.url().startsWith('file:') || troubles.push(request.url()));
  const shows = (text: string) => page.locator('main').getByText(text).first().waitFor();
  await page.goto(pathToFileURL(written).href);
  await shows('The gate fails: 1 surviving mutant.');
  await page.locator('.tile', { hasText: 'fee.js' }).click();
  await shows(`// ${hostile}`);
  await shows('+ if (a >= b)');
  expect(await page.locator('.marked').allTextContents()).toEqual(['a ', '>', ' b']);
  expect(await page.locator('.line.uncovered .number').allTextContents()).toEqual(['4']);

  await page.keyboard.press('j');
  await page.keyboard.press('j');
  expect(await page.locator(':focus').textContent()).toContain('No test ran this line');
  await page.locator('.card.uncovered').getByRole('link').click();
  await page.reload();
  await expect.poll(() => page.locator(':focus').textContent()).toContain('No test ran this line');

  await page.keyboard.press('/');
  await page.keyboard.type('still pass');
  await shows('1 finding.');
  await page.getByLabel('Search').fill('');
  await shows('3 findings.');
  await page.getByLabel('State').selectOption('reviewed');
  await shows('1 finding.');
  await page.getByRole('link', { name: 'Skips' }).press('Enter');
  await shows('nightly');
  await page.getByRole('link', { name: 'Reviews' }).click();
  await shows(`It needs ${hostile}`);

  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await page.getByRole('button', { name: 'Light or dark' }).click();
  expect([await paper(), await page.locator('img, b').count(), troubles]).toEqual([
    expect.not.stringContaining(light),
    0,
    [],
  ]);

  commitAll(folder);
  git(folder, ['checkout', '--quiet', '-b', 'change']);
  edit(folder, 'test/fee.test.js', (text) => `${text}it('adds', () => check(1));\n`);
  await unproven(folder, 'check', '--changed', 'main', '--also', `html=${written}`);
  await page.goto(pathToFileURL(written).href);
  await shows('It adds 1 test.');
});
