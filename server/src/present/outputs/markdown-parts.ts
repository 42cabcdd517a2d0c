import { plainMarkdown } from '../../base/markdown';
import { count, excerpt } from '../../base/words';

/** GitHub drops a job summary over 1 MiB. Each long section gets a share, and together they stay under it. */
export const share = { table: 35_000, skips: 250_000, mutants: 400_000 };

export function table<Item>(
  title: string,
  columns: readonly string[],
  items: readonly Item[],
  cells: (item: Item) => string[],
  bytes = share.table,
): string {
  const row = (texts: readonly string[]): string =>
    `| ${texts.map((cell) => plainMarkdown(excerpt(cell, 300))).join(' | ')} |\n`;
  const body = capped(items, bytes, 'row', (item) => row(cells(item)));
  return body === '' ? '' : titled(title, `${row(columns)}|${' --- |'.repeat(columns.length)}\n${body}`);
}

export function titled(title: string, body: string): string {
  return body === '' ? '' : `### ${title}\n\n${body}`;
}

/** As many items as fit in `bytes`, and a note of how many did not. */
export function capped<Item>(
  items: readonly Item[],
  bytes: number,
  noun: string,
  render: (item: Item) => string,
): string {
  let text = '';
  let size = 0;
  for (const [index, item] of items.entries()) {
    const part = render(item);
    size += Buffer.byteLength(part);
    if (size > bytes)
      return `${text}\n_${count(items.length - index, `more ${noun}`)} left out to stay within GitHub's 1 MiB for a summary. \`--format json\` has them all._\n`;
    text += part;
  }
  return text;
}
