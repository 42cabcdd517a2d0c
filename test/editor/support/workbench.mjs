import { join } from 'node:path';
import { readMarks } from './read-marks.mjs';

/** How long any one wait may take. It is reached only on failure, so it allows for a badly loaded machine. */
export const patience = Number(process.env.UNPROVEN_PATIENCE ?? 120) * 1000;

/** How long a user looks for a menu before opening it again. */
const glance = 5000;

/** The page object: what a user does and sees in one editor window. */
export class Workbench {
  constructor(page, folder, close) {
    this.page = page;
    this.folder = folder;
    this.close = close;
    this.statusItem = page.locator('[id="unproven.unproven.status"]');
    this.picker = page.locator('.quick-input-widget');
    this.input = this.picker.locator('.quick-input-box input');
    this.rows = this.picker.locator('.monaco-list-row');
    this.hover = page.locator('.editor-instance .monaco-hover:visible');
    this.view = page.locator('.part.sidebar');
    this.viewIcon = page.locator('.part.activitybar').getByRole('tab', { name: 'Unproven' });
    this.group = page.locator('.editor-group-container.active');
    this.dialog = page.locator('.monaco-dialog-box');
    this.toasts = page.locator('.notifications-toasts .notification-toast');
  }

  async waitUntilStarted() {
    await this.statusItem.waitFor();
    await this.statusItem.locator('.codicon-loading').waitFor({ state: 'detached' });
  }

  /** The words around the editor, for a failure of which only the log is seen. */
  async surroundings() {
    const parts = this.page.locator('.part.sidebar, .part.statusbar, .notifications-toasts, .monaco-dialog-box');
    const texts = await parts.allInnerTexts().catch(() => []);
    return plain(texts.join(' | ')).replace(/\s+/g, ' ') || 'nothing';
  }

  /** What a screen reader says for the status item. */
  async status() {
    return plain(await this.statusItem.getAttribute('aria-label'));
  }

  async statusTooltip() {
    const tooltip = this.page.locator('.workbench-hover');
    await summon(tooltip, async () => {
      await this.page.mouse.move(1, 1);
      await this.statusItem.hover();
    });
    return plain((await tooltip.allInnerTexts()).join());
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Runs a command from the palette, by its whole title. */
  async run(title) {
    const row = await this.#quickAccess(`>${title}`, { has: this.page.getByText(title, { exact: true }) });
    await row.click();
  }

  /** Opens a file by its path in the folder. A full path needs no search, whose results would arrive in any order. */
  async open(file) {
    const name = file.split('/').at(-1);
    const row = await this.#quickAccess(join(this.folder, file), { has: this.page.getByText(name, { exact: true }) });
    await row.click();
    await this.group.locator(`.monaco-editor.focused[data-uri$="${file}"] .view-line`).first().waitFor();
  }

  async goTo(line, column = 1) {
    await this.#quickAccess(`:${line}:${column}`, { hasText: new RegExp(`line ${line}\\b`) });
    await this.press('Enter');
    await this.picker.waitFor({ state: 'hidden' });
    await this.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` }).waitFor();
  }

  /** `cart.ts:12`. */
  async cursor() {
    const position = await this.page.locator('[id="status.editor.selection"]').innerText();
    return `${await this.activeTab()}:${/Ln (\d+)/.exec(position)?.[1]}`;
  }

  async activeTab() {
    return plain(await this.group.locator('.tab.active .label-name').innerText());
  }

  /** Types without auto-closing brackets or completions. */
  async insert(text) {
    await this.page.keyboard.insertText(text);
  }

  /** The lines on screen with each mark, by name: `survivor`, `uncovered bar`, `outdated survivor`, `warning`. */
  marks() {
    return this.group.evaluate(readMarks);
  }

  async showHover(line, column) {
    await this.goTo(line, column);
    await summon(this.hover, () => this.press('ControlOrMeta+k', 'ControlOrMeta+i'));
  }

  async hoverText() {
    return plain(await this.hover.innerText());
  }

  async clickInHover(link) {
    // Links move while other extensions add their parts to the hover, so a click at a position could miss.
    await this.hover.locator('a', { hasText: link }).first().dispatchEvent('click');
  }

  /** Chooses from the light bulb's menu at the cursor. */
  async quickFix(title) {
    const action = this.page.locator('.action-widget .monaco-list-row', { hasText: title }).first();
    // The editor calls off a request that is still under way a quarter of a second after the cursor has moved.
    await summon(action, () => this.press('Escape', 'ControlOrMeta+.'));
    // The menu ignores the mouse until it has moved.
    await this.page.mouse.move(1, 1);
    await this.page.mouse.move(2, 2);
    await action.click();
  }

  /** Clicks where a line's breakpoint goes. */
  async clickGutter(line) {
    const gutter = await this.group.locator('.glyph-margin').boundingBox();
    const number = await this.group.locator('.line-numbers').getByText(String(line), { exact: true }).boundingBox();
    await this.page.mouse.click(gutter.x + gutter.width / 2, number.y + number.height / 2);
  }

  /** Chooses from a line number's context menu, which is a snapshot of the marks. Returns all its entries. */
  async chooseInLineMenu(line, title) {
    const entries = this.page.locator('.monaco-menu .action-menu-item');
    const entry = entries.filter({ hasText: title });
    await summon(entry, async () => {
      await this.press('Escape');
      await this.group.locator('.line-numbers').getByText(String(line), { exact: true }).click({ button: 'right' });
    });
    const titles = await entries.locator('.action-label').allInnerTexts();
    await entry.hover();
    await entry.and(this.page.locator('.focused > *')).waitFor();
    await this.press('Enter');
    return titles;
  }

  /** Waits for the picker or input box whose title has this text. */
  async question(title) {
    await this.picker.locator('.quick-input-title', { hasText: title }).waitFor();
  }

  /** All the words of the open picker or input box. */
  async questionText() {
    const placeholder = await this.input.getAttribute('placeholder');
    return plain(`${await this.picker.innerText()} ${placeholder ?? ''}`).replace(/\s+/g, ' ');
  }

  /** Answers an input box. With no text it accepts what was prefilled. Returns that. */
  async answer(title, text) {
    await this.question(title);
    const prefilled = await this.input.inputValue();
    if (text !== undefined) await this.input.fill(text);
    await this.input.press('Enter');
    return prefilled;
  }

  async pick(title, row) {
    await this.question(title);
    await this.rows.filter({ hasText: row }).first().click();
  }

  async rowTexts() {
    return (await this.rows.allInnerTexts()).map(plain);
  }

  async notifications() {
    return (await this.toasts.locator('.notification-list-item-message').allTextContents()).map(plain);
  }

  /** Waits for the words, in a notification or the status bar, with which a command ends. */
  async told(text) {
    await this.page.locator('.notifications-toasts, .statusbar').getByText(text).first().waitFor();
  }

  /** Opens Problems, narrowed by its filter box. */
  async showProblems(filter) {
    await this.run('Problems: Focus on Problems View');
    await this.page.getByPlaceholder(/^Filter \(e\.g\. text/).fill(filter);
  }

  problems() {
    return labelsOf(this.page.locator('.markers-panel .monaco-list-row[aria-level="2"]'));
  }

  async showView(name = 'Findings') {
    await this.run(`Unproven: Focus on ${name} View`);
    await this.view
      .locator('.pane', { hasText: new RegExp(`^${name}`, 'i') })
      .locator('.monaco-list-row')
      .first()
      .waitFor();
  }

  /** The accessible labels of the view's rows. */
  viewRows() {
    return labelsOf(this.view.locator('.monaco-list-row'));
  }

  /** What the view's rows show, each as its label and then its dimmed part. */
  async viewTexts() {
    return (await this.view.locator('.monaco-list-row .monaco-icon-label-container').allInnerTexts()).map(plain);
  }

  /** The rows whose label, or the figure or line number after it, does not fit the side bar. */
  cutRows() {
    return this.view.locator('.monaco-list-row .monaco-icon-label-container').evaluateAll((rows) =>
      rows.flatMap((row) => {
        const text = row.querySelector('.label-description')?.firstChild;
        const range = document.createRange();
        range.selectNodeContents(row.querySelector('.label-name'));
        if (text) range.setEnd(text, text.data.split(' · ')[0].length);
        return range.getBoundingClientRect().right > row.getBoundingClientRect().right ? row.textContent : [];
      }),
    );
  }

  /** Takes the first of the places that "Mark Mutant as Equivalent" offers, and gives the reason. */
  async markEquivalent(reason) {
    await this.question('Mark Mutant as Equivalent · ');
    await this.press('Enter');
    await this.answer('Mark Mutant as Equivalent: ', reason);
  }

  /** By what a screen reader says for it. */
  viewRow(name) {
    return this.view.getByRole('treeitem', { name }).first();
  }

  async expand(text) {
    const row = this.viewRow(text);
    // A refresh of the view that is under way closes the row again, so this goes on until its children stay.
    const showsChildren = (element) =>
      Number(element.parentElement.querySelector(`[data-index="${Number(element.dataset.index) + 1}"]`)?.ariaLevel) >
      Number(element.ariaLevel);
    for (
      let seen = 0, deadline = Date.now() + 120_000;
      seen < 3;
      seen = (await row.evaluate(showsChildren)) ? seen + 1 : 0
    ) {
      if (Date.now() > deadline) throw new Error(`The row ${text} does not open.`);
      if ((await row.getAttribute('aria-expanded')) === 'false') await row.locator('.monaco-tl-twistie').click();
      await this.page.waitForTimeout(500);
    }
  }

  async viewAction(text, action) {
    await this.viewRow(text).hover();
    await this.viewRow(text).getByRole('button', { name: action }).click();
  }

  /** Renames a file or folder that the Explorer shows. */
  async rename(name, newName) {
    await this.run('File: Reveal Active File in Explorer View');
    await (await this.openRowMenu(this.view.getByRole('treeitem', { name, exact: true }), 'Rename'))();
    const box = this.view.locator('.explorer-item input');
    await box.fill(newName);
    await box.press('Enter');
    // The editor asks whether an extension may add edits to a rename.
    const renamed = this.view.getByRole('treeitem', { name: newName, exact: true });
    await this.dialog.or(renamed).first().waitFor();
    if (await this.dialog.isVisible()) await this.dialog.getByRole('button', { name: 'OK' }).click();
    await renamed.waitFor();
  }

  /** Undoes the rename that gave a row of the Explorer this name. */
  async undoInExplorer(name) {
    const row = this.view.getByRole('treeitem', { name, exact: true });
    await row.click();
    await this.press('ControlOrMeta+z');
    await row.waitFor({ state: 'detached' });
  }

  /** Opens a row's context menu, and returns the way to choose this entry of it. */
  async openRowMenu(row, title) {
    const entry = this.page.locator('.monaco-menu .action-menu-item', { hasText: title });
    await summon(entry, () => row.click({ button: 'right' }));
    return async () => {
      await entry.hover();
      await entry.and(this.page.locator('.focused > *')).waitFor();
      await this.press('Enter');
    };
  }

  /** The text on screen in the editors under `selector`, in order. */
  async visibleText(selector = '.editor-group-container.active') {
    const lines = await this.page
      .locator(`${selector} .view-line`)
      .evaluateAll((elements) =>
        elements
          .map((element) => ({ top: element.getBoundingClientRect().top, text: element.textContent }))
          .sort((a, b) => a.top - b.top),
      );
    return lines.map(({ text }) => plain(text)).join('\n');
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Puts away whatever a test left open, so that the next one starts from the editor. */
  async tidy() {
    await this.press('Escape', 'Escape');
    await this.page.mouse.move(1, 1);
    if ((await this.toasts.count()) > 0) await this.run('Notifications: Clear All Notifications');
  }

  /** The row that typing `text` in the palette brings up. A view that takes the focus late closes the palette. */
  async #quickAccess(text, filter) {
    const row = this.rows.filter(filter).first();
    await this.picker.waitFor({ state: 'hidden' });
    await summon(row, async () => {
      if (await this.picker.isHidden()) await this.press('F1');
      await this.input.fill(text, { timeout: glance });
    });
    return row;
  }
}

/** Opens something that the editor may close or fill too early, until `target` shows. Opening must change nothing. */
async function summon(target, open) {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      await open();
      return await target.waitFor({ timeout: glance });
    } catch (error) {
      if (error.name !== 'TimeoutError' || Date.now() > deadline) throw error;
    }
  }
}

async function labelsOf(rows) {
  const labels = await rows.evaluateAll((elements) =>
    elements
      .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
      .map((element) => element.getAttribute('aria-label')),
  );
  return labels.map(plain);
}

/** Without the editor's no-break spaces and the invisible character that keeps our text inert. */
function plain(text) {
  return (text ?? '').replaceAll('\u00a0', ' ').replaceAll('\u2060', '');
}
