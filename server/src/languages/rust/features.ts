import type { Node } from '@vscode/tree-sitter-wasm';
import { excerpt } from '../../base/words';
import type { DeclaredTest, ScopedConstruct } from '../language';
import { contains, field, rangeOf } from '../nodes';

export const featureGate = /#!?\[cfg\([^\]]*\bfeature\b/;

/** The `cfg` attributes that leave tests out of a build without some feature. No report mentions such a test. */
export function featureGatesIn(root: Node, tests: readonly DeclaredTest[]): ScopedConstruct[] {
  return gatesIn(root).flatMap((attribute) => {
    const { text } = attribute;
    const item = text.search(featureGate) === 0 ? itemOf(attribute) : null;
    if (item === null) return [];
    const scope = { start: Math.min(attribute.startIndex, item.startIndex), end: item.endIndex };
    const own = tests.find(({ nameRange }) => nameRange.start === field(item, 'name')?.startIndex);
    const holdsTests =
      /^(?:mod_item|source_file)$/.test(item.type) && tests.some(({ range }) => contains(scope, range));
    const isTestModule =
      item.type === 'mod_item' &&
      field(item, 'body') === null &&
      /(?:\b|_)tests?(?:\b|_)/.test(`${text.replace(/".*?"/g, '')} ${item.text}`);
    // `any(test, feature = "…")` is built for every test run.
    if ((own === undefined && !holdsTests && !isTestModule) || /^#!?\[cfg\(any\((?:.*,\s*)?test\s*[,)]/s.test(text))
      return [];
    const titles = own?.titles ?? modulesTo(item);
    return {
      pattern: 'build-tag',
      label: excerpt(text, 60),
      range: rangeOf(attribute),
      conditional: true,
      reason: null,
      titles,
      scope,
      reach: 'none',
    };
  });
}

/** Found in the text, since a walk over the whole tree takes a quarter as long as parsing it. */
function gatesIn(root: Node): Node[] {
  return [...root.text.matchAll(new RegExp(`(?=${featureGate.source})`, 'g'))].flatMap(({ index }) => {
    const start = root.startIndex + index;
    const attribute = root.descendantForIndex(start, start + 1)?.parent;
    return attribute?.startIndex === start && attribute.type.endsWith('attribute_item') ? attribute : [];
  });
}

export function itemOf(attribute: Node): Node | null {
  if (attribute.type === 'inner_attribute_item') return attribute.parent?.parent ?? attribute.parent;
  let item = attribute.nextNamedSibling;
  while (item !== null && /^attribute_item$|comment$/.test(item.type)) item = item.nextNamedSibling;
  return item;
}

function modulesTo(item: Node | null): string[] {
  if (item === null) return [];
  return [...modulesTo(item.parent), ...(item.type === 'mod_item' ? [field(item, 'name')?.text ?? ''] : [])];
}
