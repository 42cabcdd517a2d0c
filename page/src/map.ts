// The project as nested rectangles: each file sized by its lines, and coloured by how much of it is unproven.
import { hierarchy, type HierarchyRectangularNode, treemap } from 'd3-hierarchy';
import { index } from './data';
import { count, element, table } from './dom';
import { address, trail } from './links';

interface Entry {
  readonly path: string;
  readonly name: string;
  readonly children: Map<string, Entry>;
  lines: number;
  open: number;
  /** The lines of measured files, and those weighted by each file's unproven share. */
  measured: number;
  unproven: number;
}

const steps = [
  [0, 'None'],
  [0.1, 'Up to 10%'],
  [0.25, 'Up to 25%'],
  [0.5, 'Up to 50%'],
  [1, 'More'],
] as const;

/** In square pixels. A smaller folder is drawn as one tile. */
const leastOpened = 9000;
const mostTiles = 400;
const mostRows = 200;

function treeOf(folder: string): Entry {
  const blank = (path: string, name: string): Entry => ({
    path,
    name,
    children: new Map(),
    lines: 0,
    open: 0,
    measured: 0,
    unproven: 0,
  });
  const [top, prefix] = [blank(folder, ''), folder === '' ? '' : `${folder}/`];
  for (const [path, lines, unproven, open] of index.files) {
    if (!path.startsWith(prefix)) continue;
    let entry = top;
    for (const name of [null, ...path.slice(prefix.length).split('/')]) {
      if (name !== null) {
        if (!entry.children.has(name))
          entry.children.set(name, blank(entry.path === '' ? name : `${entry.path}/${name}`, name));
        entry = entry.children.get(name) as Entry;
      }
      entry.lines += lines;
      entry.open += open;
      entry.measured += unproven === null ? 0 : lines;
      entry.unproven += lines * (unproven ?? 0);
    }
  }
  return top;
}

/** A folder that holds only one folder is shown with it, as in `src/main/java`. */
function entriesIn({ children }: Entry): Entry[] {
  return [...children.values()].map((child) => {
    let entry = child;
    for (let only; entry.children.size === 1 && (only = [...entry.children.values()][0])?.children.size; )
      entry = { ...only, name: `${entry.name}/${only.name}` };
    return entry;
  });
}

const shareOf = ({ measured, unproven }: Entry): number | null => (measured === 0 ? null : unproven / measured);
const linkTo = ({ path, children }: Entry): string => address(children.size > 0 ? { folder: path } : { file: path });

function shareWords(entry: Entry): string {
  const share = shareOf(entry);
  return share === null ? 'not measured' : `${Math.ceil(share * 100 - 1e-9)}% unproven`;
}

function tileOf({ data, children, x0, y0, x1, y1 }: HierarchyRectangularNode<Entry>): HTMLElement {
  const share = shareOf(data);
  const level = children
    ? 'folder'
    : share === null
      ? 'unmeasured'
      : `level-${steps.findIndex(([most]) => share <= most + 1e-9)}`;
  const title = `${data.path}: ${count(data.lines, 'line')}, ${shareWords(data)}`;
  const name = x1 - x0 > 36 && y1 - y0 > 16 ? data.name + (data.children.size > 0 ? '/' : '') : '';
  // The table below the map has the same links, for the keyboard.
  const tile = element('a', { class: `tile ${level}`, href: linkTo(data), title, tabindex: '-1' }, name);
  Object.assign(tile.style, { left: `${x0}px`, top: `${y0}px`, width: `${x1 - x0}px`, height: `${y1 - y0}px` });
  return tile;
}

function draw(frame: HTMLElement, top: Entry): void {
  const [width, height] = [frame.clientWidth, frame.clientHeight];
  let tiles = 0;
  const opened = (entry: Entry): Entry[] | null => {
    const isRoomy = (entry.lines / top.lines) * width * height >= Math.max(leastOpened, 300 * entry.children.size);
    if (entry !== top && (!isRoomy || tiles + entry.children.size > mostTiles)) return null;
    tiles += entry.children.size;
    return entriesIn(entry);
  };
  const root = hierarchy(top, opened);
  const leaves = new Set(root.leaves().map(({ data }) => data));
  root.sum((entry) => (leaves.has(entry) ? entry.lines : 0)).sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const layout = treemap<Entry>().size([width, height]).paddingInner(2).round(true);
  layout.paddingOuter(({ depth }) => (depth === 0 ? 0 : 3)).paddingTop(({ depth }) => (depth === 0 ? 0 : 20));
  frame.replaceChildren(
    ...layout(root)
      .descendants()
      .slice(1)
      .filter(({ x0, x1, y0, y1 }) => x1 > x0 && y1 > y0)
      .map(tileOf),
  );
}

export function mapOf(folder: string): HTMLElement {
  const top = treeOf(folder);
  const frame = element('div', { class: 'map', 'aria-hidden': 'true' });
  new ResizeObserver(() => draw(frame, top)).observe(frame);
  const key = (level: string, words: string): HTMLElement =>
    element('li', {}, element('span', { class: `swatch ${level}` }), words);
  const legend = [...steps.map(([, words], at) => key(`level-${at}`, words)), key('unmeasured', 'Not measured')];
  const entries = entriesIn(top).sort((a, b) => b.open - a.open || b.unproven - a.unproven || b.lines - a.lines);
  const rows = entries
    .slice(0, mostRows)
    .map((entry) => [
      element('a', { href: linkTo(entry) }, entry.name + (entry.children.size > 0 ? '/' : '')),
      entry.lines.toLocaleString('en'),
      shareWords(entry),
      entry.open.toLocaleString('en'),
    ]);
  return element(
    'section',
    {},
    trail(folder),
    element(
      'p',
      { class: 'quiet' },
      'Each file is sized by its lines. Its colour is the share of its lines that no test ran, or of its mutants that no test noticed, whichever is larger.',
    ),
    frame,
    element('ul', { class: 'legend' }, ...legend),
    table(['Name', 'Lines', 'Evidence', 'Open findings'], rows),
    entries.length > mostRows
      ? element('p', { class: 'quiet' }, `The search finds the other ${entries.length - mostRows}.`)
      : null,
  );
}
