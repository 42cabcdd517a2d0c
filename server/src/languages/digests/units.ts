import { stableHash } from '../../base/hash';
import type { Range } from '../../base/source-text';
import type { FunctionSite } from '../../model/outline';
import type { Unit } from '../../model/results';
import { contains } from '../nodes';
import { isComment, nodesIn, type PlainNode } from '../plain-tree';
import { codeOf } from '../tokens';
import { codeDigest, localsOf } from './code-digest';

/** Cuts a file into its outermost named functions and the statements between them. */
export function unitsOf(root: PlainNode, text: string, functions: readonly FunctionSite[]): Unit[] {
  const units: Unit[] = [];
  const visit = (node: PlainNode, inside: readonly FunctionSite[]): void => {
    const { start, end } = node;
    const own = inside.find(({ range }) => isSame(range, node));
    if (own !== undefined && !node.children.some((child) => isSame(child, node))) {
      const isOwnName = ({ field, parent }: PlainNode): boolean =>
        field === 'name' && (parent === node || (parent?.field === 'definition' && parent.parent === node));
      const digest = codeDigest([node], text, localsOf(node, text), isOwnName);
      units.push({ name: own.name, isFunction: true, start, end, digest });
    } else if (inside.length > 0 || node === root) {
      let next = 0;
      for (const child of node.children) {
        const from = next;
        while ((inside[next]?.range.start ?? Infinity) < child.end) next++;
        const within = inside.slice(from, next).filter(({ range }) => contains(child, range));
        visit(child, within);
      }
    } else if (node.isNamed && !isComment(node) && !node.type.endsWith('identifier')) {
      const first = nodesIn(node).find(({ type }) => /(?<!type_)identifier$/.test(type));
      const name = first === undefined ? '' : text.slice(first.start, first.end);
      units.push({ name, isFunction: false, start, end, digest: codeDigest([node], text) });
    }
  };
  const inOrder = functions.toSorted((a, b) => a.range.start - b.range.start);
  visit(root, inOrder);
  return units;
}

/** For a language without a grammar. */
export function wholeFileUnit(file: string, text: string): Unit {
  return { name: '', isFunction: false, start: 0, end: text.length, digest: stableHash(codeOf(file, text)) };
}

function isSame(a: Range, b: Range): boolean {
  return a.start === b.start && a.end === b.end;
}
