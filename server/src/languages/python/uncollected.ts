import type { Node } from '@vscode/tree-sitter-wasm';
import { baseName } from '../../base/paths';
import type { ScopedConstruct } from '../language';
import { childrenOf, descendants, field, rangeOf } from '../nodes';

/** What keeps pytest from collecting files of tests, which no report then mentions. Only a `conftest.py` can say so. */
export function uncollectedIn(root: Node, file: string): ScopedConstruct[] {
  if (baseName(file) !== 'conftest.py') return [];
  return descendants(root, ['assignment', 'augmented_assignment', 'call', 'function_definition']).flatMap((node) => {
    const target = field(node, 'left') ?? field(node, 'function') ?? field(node, 'name');
    const label = /^(?:collect_ignore(?:_glob)?(?=$|\.(?:append|extend|insert)$)|pytest_ignore_collect$)/.exec(
      target?.text ?? '',
    )?.[0];
    const value = field(node, 'right') ?? field(node, 'arguments') ?? field(node, 'body');
    if (label === undefined || value === null || !mayNameTests(value)) return [];
    const range = rangeOf(node);
    return { pattern: 'skip', label, range, conditional: true, reason: null, titles: [], scope: range, reach: 'none' };
  });
}

/** False for an empty list, and for one of modules such as `setup.py`, which only keeps them from `--doctest-modules`. */
function mayNameTests(value: Node): boolean {
  if (value.type === 'string') return !/^["'][\w./-]+\.py["']$/.test(value.text) || /test/i.test(value.text);
  return !/^(?:list|tuple|argument_list)$/.test(value.type) || childrenOf(value).some(mayNameTests);
}
