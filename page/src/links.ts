// Every view has an address after the `#`, so that it can be sent to someone.
import type { PageRow } from '../../server/src/model/page';
import { element } from './dom';

export function address(parameters: Readonly<Record<string, string>>): string {
  return `#${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value !== ''))}`;
}

export function current(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

export function findingLink({ id, file, line }: PageRow): HTMLElement {
  if (file === null) return element('a', { href: address({ view: 'findings', search: id }) }, 'No place');
  return element('a', { href: address({ file, finding: id }), class: 'place' }, line === 0 ? file : `${file}:${line}`);
}

/** A link to each folder above a path, and then its own name. */
export function trail(path: string): HTMLElement {
  const names = path === '' ? [] : path.split('/');
  const above = names
    .slice(0, -1)
    .flatMap((name, at) => [
      element('a', { href: address({ folder: names.slice(0, at + 1).join('/') }) }, name),
      ' / ',
    ]);
  const top = names.length === 0 ? ['The project'] : [element('a', { href: '#' }, 'The project'), ' / '];
  return element('h2', { class: 'trail' }, ...top, ...above, names.at(-1) ?? null);
}
