// The findings, the skips and the reviews, each as a table that the search narrows.
import type { PageRow } from '../../server/src/model/page';
import { index, lists } from './data';
import { type Child, count, element, sentence, table } from './dom';
import { address, findingLink } from './links';

const stateWords = { fails: 'Fails the gate', open: 'Open', tolerated: 'Old', reviewed: 'Reviewed' } as const;
const rowsAtOnce = 200;

export function badge(state: PageRow['state']): HTMLElement {
  return element('span', { class: `badge ${state}` }, stateWords[state]);
}

export function findingCells(row: PageRow): Child[] {
  return [findingLink(row), element('span', {}, ...sentence(row.message)), badge(row.state)];
}

function matching<Item>(
  items: readonly Item[],
  wanted: URLSearchParams,
  textOf: (item: Item) => string,
): readonly Item[] {
  const words = (wanted.get('search') ?? '').toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

/** Long lists come a part at a time. */
function paged<Item>(
  items: readonly Item[],
  noun: string,
  columns: readonly string[],
  cells: (item: Item) => Child[],
): HTMLElement {
  const holder = element('div', {}, element('p', { class: 'quiet', role: 'status' }, `${count(items.length, noun)}.`));
  if (items.length === 0) return holder;
  const shown = table(columns, items.slice(0, rowsAtOnce).map(cells));
  const more = element('button', { type: 'button' }, 'Show more');
  more.addEventListener('click', () => {
    const body = shown.querySelector('tbody') as HTMLTableSectionElement;
    const added = table(columns, items.slice(body.rows.length, body.rows.length + rowsAtOnce).map(cells));
    body.append(...added.querySelectorAll('tbody tr'));
    more.hidden = body.rows.length === items.length;
  });
  holder.append(shown, ...(items.length > rowsAtOnce ? [more] : []));
  return holder;
}

function filter(
  wanted: URLSearchParams,
  name: string,
  label: string,
  choices: readonly (readonly [string, string])[],
): HTMLElement {
  const select = element(
    'select',
    { id: name },
    ...[['', 'All'], ...choices].map(([value = '', words = '']) => element('option', { value }, words)),
  );
  select.value = wanted.get(name) ?? '';
  select.addEventListener(
    'change',
    () => (location.hash = address({ ...Object.fromEntries(wanted), [name]: select.value })),
  );
  return element('label', {}, `${label} `, select);
}

export async function findingsView(wanted: URLSearchParams): Promise<HTMLElement> {
  const all = (await lists()).findings;
  const present = new Set(all.map(({ kind }) => kind));
  const kinds = Object.entries(index.kinds).flatMap(([kind, { plural }]) =>
    present.has(kind) ? [[kind, plural] as const] : [],
  );
  const chosen = all.filter((row) =>
    (['kind', 'state'] as const).every((name) => (wanted.get(name) ?? row[name]) === row[name]),
  );
  const rows = matching(chosen, wanted, ({ id, file, line, message }) => `${id} ${file}:${line} ${message}`);
  const files = wanted.has('search') ? matching(index.files, wanted, ([path]) => path).slice(0, 12) : [];
  return element(
    'section',
    {},
    element('h2', {}, 'Findings'),
    files.length === 0
      ? null
      : element(
          'p',
          { class: 'files' },
          'Files: ',
          ...files.map(([file]) => element('a', { href: address({ file }) }, file)),
        ),
    element(
      'div',
      { class: 'filters' },
      filter(wanted, 'kind', 'Kind', kinds),
      filter(wanted, 'state', 'State', Object.entries(stateWords)),
    ),
    paged(rows, 'finding', ['Place', 'What happened', 'State'], findingCells),
  );
}

export async function skipsView(wanted: URLSearchParams): Promise<HTMLElement> {
  const skips = matching(
    (await lists()).skips,
    wanted,
    ({ file, test, why, runs }) => `${file} ${test} ${why} ${runs}`,
  );
  const columns = ['Test', 'Place', 'Why it skips', 'Where it runs', 'State'];
  const cells = (skip: (typeof skips)[number]): Child[] => [
    skip.test,
    findingLink(skip),
    skip.why || 'No reason given',
    skip.runs || 'Not known to run',
    badge(skip.state),
  ];
  return element('section', {}, element('h2', {}, 'Skips'), paged(skips, 'skip', columns, cells));
}

export async function reviewsView(wanted: URLSearchParams): Promise<HTMLElement> {
  const reviews = matching((await lists()).reviews, wanted, (review) => Object.values(review).join(' '));
  const cells = ({ subject, reason, owner, place }: (typeof reviews)[number]): Child[] => [
    element('span', {}, ...sentence(subject)),
    reason,
    owner,
    place,
  ];
  return element(
    'section',
    {},
    element('h2', {}, 'Reviews'),
    paged(reviews, 'review', ['What it excuses', 'Reason', 'Owner', 'Recorded in'], cells),
  );
}
