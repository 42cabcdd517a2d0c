import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../base/source-text';

export function rangeOf(node: Node): Range {
  return { start: node.startIndex, end: node.endIndex };
}

export function contains(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

export function overlap(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

/** In the order of the source, outer nodes first. */
export function descendants(node: Node, types: readonly string[]): Node[] {
  return node.descendantsOfType([...types]).filter((found) => found !== null);
}

/** Named children, without comments. */
export function childrenOf(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).filter((child): child is Node => child !== null && !child.isExtra);
}

export function field(node: Node | null | undefined, name: string): Node | null {
  return node?.childForFieldName(name) ?? null;
}

/** The nodes around this one, innermost first, that lie inside `limit`. */
export function ancestors(node: Node, limit?: Range): Node[] {
  // The parser finds a parent by going down from the root, so going down once is quicker than asking for each.
  const path: Node[] = [];
  for (let at: Node | null = node.tree.rootNode; at !== null && at.id !== node.id; at = at.childWithDescendant(node))
    path.push(at);
  return path.filter((outer) => limit === undefined || contains(limit, rangeOf(outer))).reverse();
}

/** Tracks what is open around each place while a file is read from top to bottom. */
export class Nesting<Item extends { readonly range: Range }> {
  private readonly open: Item[] = [];

  /** Outermost first. Places must be asked for in the order of the source. */
  around(node: Node): readonly Item[] {
    while ((this.open.at(-1)?.range.end ?? Infinity) <= node.startIndex) this.open.pop();
    return this.open;
  }

  enter(item: Item): void {
    this.open.push(item);
  }
}

const escaped: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', '\n': '', '\r\n': '' };

/** The text that a literal's body stands for, with the escapes that our languages share. */
export function unescape(body: string): string {
  const escape = /\\(?:(u\{\p{AHex}{1,5}\}|u\p{AHex}{4}|U000\p{AHex}{5}|x\p{AHex}{2})|(\r\n|[^]))/gu;
  return body.replace(escape, (_, code: string | undefined, other: string) =>
    code === undefined
      ? (escaped[other] ?? other)
      : String.fromCodePoint(Number.parseInt(code.replace(/^.\{?/, ''), 16)),
  );
}

/** Whether the node runs only sometimes within `scope`: in one of `branches`, or after one that may return. */
export function isGuarded(node: Node, scope: Range | undefined, branches: RegExp): boolean {
  const mayReturn = (before: Node): boolean =>
    before.endIndex <= node.startIndex &&
    branches.test(before.type) &&
    descendants(before, ['return_statement']).length > 0;
  return ancestors(node, scope).some(
    (outer) =>
      branches.test(outer.type) || (/block$|^statement_list$/.test(outer.type) && childrenOf(outer).some(mayReturn)),
  );
}
