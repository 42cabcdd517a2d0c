import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../base/source-text';

/** A node of the syntax tree as plain data. Reading one of the parser's own nodes is a call into WebAssembly each time. */
export interface PlainNode extends Range {
  readonly type: string;
  /** The name that its parent has for it, such as `body`. */
  readonly field: string | null;
  /** False for a keyword, an operator or punctuation. */
  readonly isNamed: boolean;
  readonly parent: PlainNode | null;
  /** With comments. */
  readonly children: readonly PlainNode[];
}

interface GrowingNode extends PlainNode {
  readonly parent: GrowingNode | null;
  readonly children: PlainNode[];
}

export function plainTree(root: Node): PlainNode {
  const cursor = root.walk();
  const read = (parent: GrowingNode | null): GrowingNode => {
    const node = {
      type: cursor.nodeType,
      field: cursor.currentFieldName ?? null,
      isNamed: cursor.nodeIsNamed,
      start: cursor.startIndex,
      end: cursor.endIndex,
      parent,
      children: [],
    };
    parent?.children.push(node);
    return node;
  };
  let node = read(null);
  for (;;) {
    if (cursor.gotoFirstChild()) {
      node = read(node);
      continue;
    }
    while (node.parent !== null && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      node = node.parent;
    }
    if (node.parent === null) break;
    node = read(node.parent);
  }
  cursor.delete();
  return node;
}

export function isComment({ type }: PlainNode): boolean {
  return type.endsWith('comment') || type === 'line_continuation';
}

export function partOf(node: PlainNode | null | undefined, field: string): PlainNode | undefined {
  return node?.children.find((child) => child.field === field);
}

/** Without comments and punctuation. */
export function namedChildren(node: PlainNode | undefined): PlainNode[] {
  return node?.children.filter((child) => child.isNamed && !isComment(child)) ?? [];
}

/** The node and all below it, in the order of the source. `enters` says whose children are wanted. */
export function nodesIn(top: PlainNode, enters: (node: PlainNode) => boolean = () => true): PlainNode[] {
  const found: PlainNode[] = [];
  for (const open = [top]; open.length > 0; ) {
    const node = open.pop() as PlainNode;
    found.push(node);
    if (enters(node)) for (let at = node.children.length; at-- > 0; ) open.push(node.children[at] as PlainNode);
  }
  return found;
}

/** The nodes that hold all of a range, the innermost first. */
export function nodesAround(root: PlainNode, { start, end }: Range): PlainNode[] {
  const path: PlainNode[] = [];
  for (let node: PlainNode | undefined = root; node !== undefined; ) {
    path.push(node);
    node = node.children.find((child) => child.start <= start && end <= child.end);
  }
  return path.reverse();
}
