import type { TextEdit } from '../../base/edit';
import type { Range, SourceText } from '../../base/source-text';
import { descendants } from '../../languages/nodes';
import { itemOf } from '../../languages/rust/features';
import type { Node } from '../../languages/syntax';
import { oneLine, removal, startsLine } from '../comment-text';

/** `#[mutants::skip]`, alone or under `cfg_attr`, whose condition cargo-mutants does not evaluate. */
export interface SkipAttribute {
  readonly range: Range;
  /** The item, expression, module or file that it takes out. Null where cargo-mutants does not look for it. */
  readonly covers: Range | null;
  readonly subject: string;
  /** Empty when there is none. */
  readonly reason: string;
  readonly removal: readonly TextEdit[];
}

export const mention = /mutants ?:: ?skip\b/;

const obeyedOn = /^(?:source_file|(?:function|impl|trait|mod)_item|(?:call|match|struct|unary)_expression)$/;

export function readSkipAttributes(root: Node, text: SourceText): SkipAttribute[] {
  return descendants(root, ['attribute_item', 'inner_attribute_item']).flatMap((node) => {
    if (!/^#!?\[(?:cfg_attr\(.*,)?mutants::skip[\],)]/.test(node.text.replace(/\s/g, ''))) return [];
    const item = targetOf(node);
    const comments = reasonComments(node, text);
    const reason = oneLine(comments.map((comment) => comment.text.replace(/^\/[/*]|\*\/$/g, '')).join(' '));
    const name = item.childForFieldName('name') ?? item.childForFieldName('type');
    const what = item.parent === null ? 'the file' : (name?.text ?? `line ${text.lineAt(item.startIndex)}`);
    return {
      range: rangeOf(node),
      covers: obeyedOn.test(item.type) ? rangeOf(item) : null,
      subject: `All mutants of ${what} excluded`,
      reason,
      removal: removalOf(node, comments, text),
    };
  });
}

function targetOf(attribute: Node): Node {
  const item = itemOf(attribute);
  const isOnStatement = attribute.type === 'attribute_item' && item?.type === 'expression_statement';
  return (isOnStatement ? item.firstChild : item) ?? attribute;
}

/** The plain comments after the attribute, or else those above it. Doc comments are not taken for a reason. */
function reasonComments(attribute: Node, text: SourceText): Node[] {
  const below: Node[] = [];
  for (
    let next = attribute.nextNamedSibling;
    isRemark(next) && touches(text, below.at(-1) ?? attribute, next);
    next = next.nextNamedSibling
  ) {
    below.push(next);
  }
  if (below.length > 0) return below;
  const above: Node[] = [];
  let lower = attribute;
  for (let node = lower.previousNamedSibling; node !== null && isPreamble(node); node = node.previousNamedSibling) {
    if (!touches(text, node, lower) || !startsLine(text, node.startIndex)) break;
    if (isRemark(node)) above.unshift(node);
    else if (above.length > 0) break;
    lower = node;
  }
  return above;
}

/**
 * From a `cfg_attr` with several attributes, only `mutants::skip` is removed. A comment above stays, since it may be
 * about more than the attribute.
 */
function removalOf(attribute: Node, comments: readonly Node[], text: SourceText): TextEdit[] {
  const { startIndex: start } = attribute;
  const code = attribute.text;
  const ours = /,\s*mutants\s*::\s*skip/.exec(code);
  const topLevel = attribute.descendantsOfType('token_tree')[0]?.children ?? [];
  const parts = topLevel.filter((token, index) => token?.type === ',' && topLevel[index + 1]?.type !== ')').length;
  if (ours !== null && parts > 1)
    return [{ start: start + ours.index, end: start + ours.index + ours[0].length, text: '' }];
  const last = comments.at(-1);
  return [
    removal(text, {
      start,
      end: last !== undefined && last.startIndex > start ? rangeOf(last).end : attribute.endIndex,
    }),
  ];
}

function isPreamble({ type }: Node): boolean {
  return type === 'attribute_item' || type.endsWith('comment');
}

function isRemark(node: Node | null): node is Node {
  return node !== null && node.type.endsWith('comment') && !/^\/(?:\/[/!]|\*[*!])/.test(node.text);
}

function touches(text: SourceText, upper: Node, lower: Node): boolean {
  return text.lineAt(lower.startIndex) - text.lineAt(rangeOf(upper).end) <= 1;
}

/** A line comment's node may hold its line break. */
function rangeOf(node: Node): Range {
  const end = node.type === 'line_comment' ? node.startIndex + node.text.trimEnd().length : node.endIndex;
  return { start: node.startIndex, end };
}
