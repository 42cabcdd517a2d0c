import { index } from './data';
import { element, sentence, table } from './dom';
import { address } from './links';
import { findingCells } from './lists';
import { mapOf } from './map';

function bullets(items: readonly string[]): HTMLElement {
  return element('ul', {}, ...items.map((item) => element('li', {}, ...sentence(item))));
}

export function overview(): HTMLElement {
  const { outcome, verdict, blockers, change, comparison, figures, failing, failingCount } = index;
  const column = (title: string, items: readonly string[]): HTMLElement =>
    element(
      'div',
      {},
      element('h2', {}, title),
      items.length === 0 ? element('p', { class: 'quiet' }, 'Nothing that Unproven measures.') : bullets(items),
    );
  const allFailing = element(
    'a',
    { href: address({ view: 'findings', state: 'fails' }) },
    `All ${failingCount.toLocaleString('en')} that fail the gate`,
  );
  return element(
    'div',
    {},
    element(
      'section',
      { class: `verdict ${outcome}` },
      element('h1', {}, verdict),
      blockers.length === 0 ? null : bullets(blockers),
    ),
    change && element('section', { class: 'columns' }, column('Better', change.better), column('Worse', change.worse)),
    comparison &&
      element(
        'section',
        {},
        element('h2', {}, comparison.title),
        table(['Figure', 'Then', 'Now', 'Change'], comparison.rows),
      ),
    element(
      'dl',
      {},
      ...figures.flatMap(([label, text]) => [element('dt', {}, label), element('dd', {}, ...sentence(text))]),
    ),
    mapOf(''),
    failing.length === 0
      ? null
      : element(
          'section',
          {},
          element('h2', {}, 'What fails the gate'),
          table(['Place', 'What happened', 'State'], failing.map(findingCells)),
          failingCount > failing.length ? element('p', {}, allFailing) : null,
        ),
  );
}
