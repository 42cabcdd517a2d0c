// The script of the page that `--format html` writes.
import { index } from './data';
import { element } from './dom';
import { address, current } from './links';
import { findingsView, reviewsView, skipsView } from './lists';
import { mapOf } from './map';
import { overview } from './overview';
import { show, sourceOf, step } from './source';

const views = new Map([
  ['findings', findingsView],
  ['skips', skipsView],
  ['reviews', reviewsView],
]);

const tabs = ['', ...views.keys()].map((view) =>
  element(
    'a',
    { href: address({ view }) },
    view === '' ? 'Overview' : view.replace(/^./, (first) => first.toUpperCase()),
  ),
);
const search = element('input', { type: 'search', placeholder: 'Search (press /)', 'aria-label': 'Search' });
const theme = element('button', { type: 'button' }, 'Light or dark');
const main = element('main', { tabindex: '-1' });
document.body.prepend(
  element(
    'header',
    {},
    element('strong', {}, 'Unproven'),
    element('nav', { 'aria-label': 'Views' }, ...tabs),
    search,
    theme,
  ),
  main,
  element('footer', { class: 'quiet' }, index.footer),
);

function viewOf(wanted: URLSearchParams): HTMLElement | Promise<HTMLElement> {
  const [file, folder] = [wanted.get('file'), wanted.get('folder')];
  if (file !== null) return sourceOf(file, wanted.get('finding'));
  return views.get(wanted.get('view') ?? '')?.(wanted) ?? (folder === null ? overview() : mapOf(folder));
}

async function draw(): Promise<void> {
  const [hash, wanted] = [location.hash, current()];
  const content = await viewOf(wanted);
  if (hash !== location.hash) return;
  const focused = document.activeElement;
  main.replaceChildren(content);
  document.title = `${wanted.get('file') ?? index.verdict} – Unproven`;
  for (const tab of tabs)
    tab.ariaCurrent = tab.getAttribute('href') === address({ view: wanted.get('view') ?? '' }) ? 'page' : null;
  if (focused === search) return;
  search.value = wanted.get('search') ?? '';
  const card = main.querySelector<HTMLDetailsElement>('[data-wanted]');
  if (card !== null) return show(card);
  scrollTo(0, 0);
  // A filter is drawn anew, and keeps the focus.
  if (focused !== document.body) (document.getElementById(focused?.id ?? '') ?? main).focus({ preventScroll: true });
}

search.addEventListener('input', () => {
  const wanted = current();
  const isList = views.has(wanted.get('view') ?? '');
  const next = address({ ...(isList ? Object.fromEntries(wanted) : { view: 'findings' }), search: search.value });
  if (isList) location.replace(next);
  else location.hash = next;
});
theme.addEventListener('click', () => {
  const { style } = document.documentElement;
  const isDark =
    style.colorScheme === '' ? matchMedia('(prefers-color-scheme: dark)').matches : style.colorScheme === 'dark';
  style.colorScheme = isDark ? 'light' : 'dark';
});
document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target as HTMLElement).matches('input, select')) return;
  if (event.key === 'j' || event.key === 'k') step(event.key === 'j' ? 1 : -1);
  if (event.key !== '/') return;
  event.preventDefault();
  search.focus();
});
addEventListener('hashchange', () => void draw());
void draw();
