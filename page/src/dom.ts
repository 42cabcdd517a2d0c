// Text only ever enters the page as a text node or an attribute's value, so none of it can become markup.

export type Child = Node | string | null;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Readonly<Record<string, string>> = {},
  ...children: readonly Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children) if (child !== null) node.append(child);
  return node;
}

/** Our sentences put code between backticks. */
export function sentence(text: string): Child[] {
  const parts = text.split('`');
  return parts.length % 2 === 0 ? [text] : parts.map((part, at) => (at % 2 === 0 ? part : element('code', {}, part)));
}

export function table(columns: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement {
  const head = element('tr', {}, ...columns.map((name) => element('th', { scope: 'col' }, name)));
  const body = element('tbody');
  for (const cells of rows) body.append(element('tr', {}, ...cells.map((cell) => element('td', {}, cell))));
  return element('div', { class: 'wide', tabindex: '0' }, element('table', {}, element('thead', {}, head), body));
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}
