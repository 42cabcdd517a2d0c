// One file: its highlighted source, with a mark on each finding and a card below it.
import type { PageFinding } from '../../server/src/model/page';
import { fileOf, index } from './data';
import { type Child, count, element, sentence } from './dom';
import { highlighted, type Piece } from './highlight';
import { address, trail } from './links';
import { badge } from './lists';

const isAboutLines = ({ kind }: PageFinding): boolean => kind === 'uncovered' || kind === 'partial-branch';

export async function sourceOf(path: string, wanted: string | null): Promise<HTMLElement> {
  const file = await fileOf(path);
  if (file === null)
    return element(
      'section',
      {},
      trail(path),
      element('p', {}, 'No report mentions this file, so nothing in it is known to be tested.'),
    );
  const lines = highlighted(path, file.source);
  const lineOf = ({ line }: PageFinding): number => Math.min(Math.max(line, 1), lines.length);
  const starting = new Map<number, PageFinding[]>();
  const tints = new Map<number, string>();
  for (const finding of file.findings) {
    starting.set(lineOf(finding), [...(starting.get(lineOf(finding)) ?? []), finding]);
    for (let line = finding.line; isAboutLines(finding) && line <= finding.endLine; line++)
      tints.set(line, finding.kind);
  }
  const listing = element('div', { class: 'listing' });
  for (const [at, pieces] of lines.entries()) {
    const own = starting.get(at + 1) ?? [];
    const code = element(
      'code',
      {},
      ...marked(
        pieces,
        own.filter((one) => !isAboutLines(one) && one.line > 0),
      ),
    );
    listing.append(
      element(
        'div',
        { class: `line ${tints.get(at + 1) ?? ''}` },
        element('span', { class: 'number' }, String(at + 1)),
        code,
      ),
    );
    for (const finding of own) listing.append(cardOf(path, finding, finding.id === wanted));
  }
  const open = file.findings.filter(({ state }) => state !== 'reviewed').length;
  const help = `${count(open, 'open finding')}.${file.findings.length > 0 ? ' Press j for the next and k for the one before.' : ''}`;
  return element('section', {}, trail(path), element('p', { class: 'quiet' }, help), listing);
}

/** The pieces of a line, cut where a finding starts or ends. */
function marked(pieces: readonly Piece[], findings: readonly PageFinding[]): Child[] {
  const spans = findings.map((one) => ({
    ...one,
    from: one.column - 1,
    to: one.endLine > one.line ? Infinity : one.endColumn - 1,
  }));
  let offset = 0;
  return pieces.flatMap(({ text, type }) => {
    const [start, end] = [offset, (offset += text.length)];
    const cuts = [...new Set([start, ...spans.flatMap(({ from, to }) => [from, to])])].filter(
      (at) => at >= start && at < end,
    );
    return cuts
      .sort((a, b) => a - b)
      .map((from, at) => {
        const over = spans.find((span) => span.from <= from && from < span.to);
        const classes = [
          type && `token-${type}`,
          over && `marked ${over.state === 'reviewed' ? 'reviewed' : over.kind}`,
        ]
          .filter(Boolean)
          .join(' ');
        const part = text.slice(from - start, (cuts[at + 1] ?? end) - start);
        return classes === '' ? part : element('span', { class: classes }, part);
      });
  });
}

function cardOf(path: string, finding: PageFinding, isWanted: boolean): HTMLElement {
  const { id, kind, state, message, advice, diff } = finding;
  const rows = diff
    ?.split('\n')
    .map((row) => element('span', { class: row.startsWith('+') ? 'added' : 'removed' }, `${row}\n`));
  const card = element(
    'details',
    { class: `card ${state === 'reviewed' ? state : kind}`, ...(isWanted && { 'data-wanted': '' }) },
    element(
      'summary',
      {},
      element('strong', {}, `${index.kinds[kind]?.title ?? kind}. `),
      ...sentence(message),
      ' ',
      badge(state),
    ),
    rows ? element('pre', {}, ...rows) : null,
    element(
      'p',
      {},
      ...sentence(advice),
      ' ',
      element('a', { href: address({ file: path, finding: id }) }, 'Link'),
      ' · ',
      element('code', {}, `unproven explain ${id}`),
    ),
  );
  card.open = isWanted || state === 'fails';
  return card;
}

/** Moves the focus to the next finding of the file, or to the one before. */
export function step(by: 1 | -1): void {
  const cards = [...document.querySelectorAll<HTMLDetailsElement>('.card')];
  const at = cards.findIndex((card) => card.contains(document.activeElement));
  const next = cards.at(at < 0 ? Math.min(by, 0) : (at + by) % cards.length);
  if (next !== undefined) show(next);
}

export function show(card: HTMLDetailsElement): void {
  card.open = true;
  card.querySelector('summary')?.focus({ preventScroll: true });
  card.scrollIntoView({ block: 'center' });
}
