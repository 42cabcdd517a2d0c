import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, descendants, field, unescape } from '../nodes';

/** What an expression does to a test. A `mark` is put on one; a `call` skips the one that is running. */
export interface PythonSkip {
  readonly kind: 'mark' | 'call';
  readonly conditional: boolean;
  readonly reason: string | null;
}

/** The full name of every skip holds one of these words, which lets a plain search tell where to look. */
export const skipName = /\b(?:skip(?:if|If|Unless|Test|\w+DBFeature)?|SkipTest|importorskip|xfail)\b/;

/** The names under which one file knows pytest and unittest. */
export class Imports {
  private readonly names = new Map<string, string>();

  constructor(root: Node) {
    for (const statement of descendants(root, ['import_statement', 'import_from_statement'])) {
      const module = field(statement, 'module_name')?.text;
      for (const imported of statement.childrenForFieldName('name')) {
        const original = (field(imported, 'name') ?? imported)?.text ?? '';
        this.names.set(field(imported, 'alias')?.text ?? original, module ? `${module}.${original}` : original);
      }
      if (childrenOf(statement).at(-1)?.type === 'wildcard_import' && /^(?:pytest|unittest)$/.test(module ?? '')) {
        for (const name of ['mark', 'skip', 'skipIf', 'skipUnless', 'importorskip'])
          this.names.set(name, `${module}.${name}`);
      }
    }
  }

  /** `pytest.mark.skip` for `m.skip` after `from pytest import mark as m`. */
  fullName(node: Node | null): string {
    if (node === null || node.endIndex - node.startIndex > 200) return '';
    const [first = '', ...rest] = node.text.replace(/[\s\\]/g, '').split('.');
    return [this.names.get(first) ?? first, ...rest].join('.');
  }

  /** `node` is a call, or a name that is used without one. */
  skipOf(node: Node): PythonSkip | null {
    const isCall = node.type === 'call';
    const name = this.fullName(isCall ? field(node, 'function') : node);
    if (!skipName.test(name)) return null;
    const values = childrenOf(field(node, 'arguments'));
    const positional = values.filter(({ type }) => type !== 'keyword_argument');
    const reason = (index: number): string | null =>
      stringOf(keyword(values, 'reason') ?? keyword(values, 'msg') ?? positional[index]);
    if (/^(?:pytest\.mark|unittest(?:\.case)?)\.skip$/.test(name))
      return { kind: 'mark', conditional: false, reason: reason(0) };
    if (/^(?:pytest\.mark\.skipif|unittest(?:\.case)?\.skip(?:If|Unless)|django\.test\.skip\w+DBFeature)$/.test(name)) {
      const always = name.includes('Unless') ? 'false' : 'true';
      return {
        kind: 'mark',
        conditional: (positional[0] ?? keyword(values, 'condition'))?.type !== always,
        reason: reason(1),
      };
    }
    // An expected failure still runs, unless it is told not to.
    if (name === 'pytest.mark.xfail' && keyword(values, 'run')?.type === 'false') {
      return { kind: 'mark', conditional: positional.length > 0, reason: reason(1) };
    }
    if (isCall && name === 'pytest.importorskip') return { kind: 'call', conditional: true, reason: reason(2) };
    const raises = /(?:^|\.)SkipTest$|^pytest\.skip\.Exception$/.test(name) && node.parent?.type === 'raise_statement';
    const calls = isCall && (name === 'pytest.skip' || name.endsWith('.skipTest'));
    return raises || calls ? { kind: 'call', conditional: false, reason: reason(0) } : null;
  }
}

export function keyword(values: readonly Node[], name: string): Node | null {
  return field(
    values.find((value) => value.type === 'keyword_argument' && field(value, 'name')?.text === name),
    'value',
  );
}

function stringOf(node: Node | null | undefined): string | null {
  if (node?.type === 'parenthesized_expression') return stringOf(childrenOf(node)[0]);
  if (node?.type === 'concatenated_string') return childrenOf(node).map(stringOf).join('');
  if (node?.type !== 'string') return null;
  const opening = node.firstChild?.text ?? '';
  const body = node.text.slice(opening.length, node.text.length - (node.lastChild?.text.length ?? 0));
  return /r/i.test(opening) ? body : unescape(body);
}
