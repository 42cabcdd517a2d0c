import type { Range } from '../../base/source-text';
import type { Node } from '../../languages/syntax';
import type { Source } from '../tool';

/** A parsed file. Stryker parses with Babel, so this module says where Babel's tree differs from ours. */
export interface Script extends Source {
  readonly root: Node;
}

/** Tree-sitter nodes that Babel does not have, so a comment before one is not attached to it. */
const punctuation = new Set([
  'accessibility_modifier',
  'arguments',
  'class_heritage',
  'computed_property_name',
  'else_clause',
  'export_clause',
  'extends_clause',
  'finally_clause',
  'formal_parameters',
  'implements_clause',
  'import_clause',
  'optional_chain',
  'override_modifier',
  'switch_body',
]);

/** Stryker sees a comment before one of these, and nothing inside it. */
const neverEntered = new Set([
  'ambient_declaration',
  'as_expression',
  'decorator',
  'enum_declaration',
  'function_signature',
  'import_statement',
  'interface_declaration',
  'type_alias_declaration',
  'type_annotation',
  'type_arguments',
  'type_parameters',
]);

const ownParentheses = new Set([
  'do_statement',
  'if_statement',
  'switch_statement',
  'while_statement',
  'with_statement',
]);
const textHolders = new Set(['jsx_element', 'string', 'template_string']);

/**
 * The start of the node to which Babel would attach a comment just before `offset`. Null when Stryker would not see the
 * comment.
 */
export function anchorAt(script: Script, offset: number): number | null {
  const node = nodesStartingAt(script.root, offset).findLast(isBabelNode);
  if (node === undefined || losesComments(node) || !isReached(script, node)) return null;
  return withoutParentheses(node).startIndex;
}

/** Whether space just before `offset` is between tokens, and not part of a string, a template or JSX text. */
export function takesComment(root: Node, offset: number): boolean {
  const outermost = nodesStartingAt(root, offset).at(-1);
  return outermost !== undefined && outermost.type !== 'comment' && !textHolders.has(outermost.parent?.type ?? '');
}

/** The comment that holds `offset`. Among JSX children, what looks like one is text. */
export function commentAt(root: Node, offset: number): Node | null {
  const node = root.descendantForIndex(offset, offset + 1);
  return node?.type === 'comment' && node.parent?.type !== 'jsx_element' ? node : null;
}

/** Where the first token at or after `offset` starts, or the end of the text. */
export function nextToken({ root, text }: Script, offset: number): number {
  const nonSpace = /\S/g;
  for (let from = offset; ; ) {
    nonSpace.lastIndex = from;
    const found = nonSpace.exec(text.text)?.index;
    if (found === undefined) return text.text.length;
    const comment = commentAt(root, found);
    if (comment === null) return found;
    from = comment.endIndex;
  }
}

/** From `offset` to the end of its line. JavaScript also ends a line at U+2028 and U+2029. */
export function restOfLine(text: string, offset: number): Range {
  const lineBreak = /[\n\r\u2028\u2029]/g;
  lineBreak.lastIndex = offset;
  return { start: offset, end: lineBreak.exec(text)?.index ?? text.length };
}

/**
 * Whether Stryker visits this node. A reported mutant inside a `neverEntered` node proves that this version of Stryker
 * does enter it.
 */
export function isReached({ mutants }: Script, node: Node): boolean {
  for (let above = node.parent; above !== null; above = above.parent) {
    if (!neverEntered.has(above.type)) continue;
    const { startIndex, endIndex } = above;
    if (!mutants.some(({ range }) => startIndex <= range.start && range.end <= endIndex)) return false;
  }
  return true;
}

export function withoutParentheses(node: Node): Node {
  let inner = node;
  while (inner.type === 'parenthesized_expression') {
    const child = inner.namedChildren.find((named) => named?.type !== 'comment');
    if (!child) break;
    inner = child;
  }
  return inner;
}

/** From the token outwards. */
function nodesStartingAt(root: Node, offset: number): Node[] {
  const nodes: Node[] = [];
  let node = root.descendantForIndex(offset, offset + 1);
  for (; node?.startIndex === offset && node.parent !== null; node = node.parent) nodes.push(node);
  return nodes;
}

function isBabelNode(node: Node): boolean {
  const { type } = node;
  if (!node.isNamed || punctuation.has(type)) return false;
  const parent = node.parent?.type ?? '';
  if (type === 'parenthesized_expression') return !ownParentheses.has(parent);
  if (type === 'empty_statement') return parent !== 'for_statement';
  // For Babel a decorated method starts at its decorator.
  return type !== 'method_definition' || !followsDecorator(node);
}

/** Babel first reads an arrow function's `name: Type` as a cast, and drops that node together with its comments. */
function losesComments(node: Node): boolean {
  const isParameter = node.parent?.type === 'formal_parameters' && node.parent.parent?.type === 'arrow_function';
  return isParameter && node.childForFieldName('type') !== null && node.childForFieldName('value') === null;
}

function followsDecorator(node: Node): boolean {
  let before = node.previousNamedSibling;
  while (before?.type === 'comment') before = before.previousNamedSibling;
  return before?.type === 'decorator';
}
