// How xUnit.net, NUnit and MSTest skip a test.
import type { Node } from '@vscode/tree-sitter-wasm';
import type { ClassFrame, SkipDescription } from '../class-sites';
import { childrenOf, field, unescape } from '../nodes';

/** Attributes that give a test one set of arguments, so that a skip on one leaves the others running. */
const dataRow = /^(?:(?:Inline|Member|Class)Data|TestCase(?:Source)?|TestFixture|DataRow|DynamicData)$/;
export const testAttribute = /(?:Fact|Theory|TestMethod)$|^(?:(?:Unity)?Test|TestCase(?:Source)?|Property)$/;

export function describeAttribute(attribute: Node): SkipDescription | null {
  const name = attributeName(attribute);
  const reason = stringOf(argumentOf(attribute, null));
  if (name === 'Ignore' || name === 'Explicit') return { label: `[${name}]`, conditional: false, reason };
  if (/^(?:Platform|Culture|(?:OS|CI)Condition)$/.test(name))
    return { label: `[${name}]`, conditional: true, reason: stringOf(argumentOf(attribute, 'Reason|IgnoreMessage')) };
  if (!testAttribute.test(name) && !dataRow.test(name)) return null;
  for (const key of ['Skip', 'Ignore', 'IgnoreReason', 'IgnoreMessage', 'Explicit']) {
    const value = argumentOf(attribute, key);
    if (value === null || value.text === 'null' || value.text === 'false') continue;
    return {
      label: `[${name}(${key})]`,
      conditional: argumentOf(attribute, 'SkipWhen|SkipUnless') !== null,
      reason: stringOf(value) ?? stringOf(argumentOf(attribute, 'Reason')),
    };
  }
  return null;
}

export function describeSkip(node: Node, outer: ClassFrame): SkipDescription | null {
  if (node.type === 'assignment_expression') return describeAssignment(node, outer);
  return node.type === 'invocation_expression' ? describeCall(node) : describeCreation(node);
}

function describeCall(call: Node): SkipDescription | null {
  const callee = (field(call, 'function')?.text ?? '').replace(/\s/g, '');
  const label = /(?:^|\.)(Assert\.(?:Skip(?:When|Unless)?|Ignore|Inconclusive)|Skip\.If(?:Not)?|Assume\.That)$/.exec(
    callee,
  )?.[1];
  if (label === undefined) return null;
  const values = childrenOf(field(call, 'arguments')).map((argument) => childrenOf(argument).at(-1));
  const always = /(?:When|If)$/.test(label) ? 'true' : /(?:Unless|Not|That)$/.test(label) ? 'false' : null;
  const isAlways =
    always === null || (values[0]?.text === always && (label !== 'Assume.That' || values.slice(1).every(isString)));
  return { label, conditional: !isAlways, reason: stringOf(values.findLast(isString)) };
}

function describeCreation(creation: Node): SkipDescription | null {
  const type = /(?:^|\.)((?:Skip|Ignore|(?:Assert)?Inconclusive)Exception)$/.exec(
    field(creation, 'type')?.text ?? '',
  )?.[1];
  if (type === undefined || !creation.parent?.type.startsWith('throw')) return null;
  const [first] = childrenOf(field(creation, 'arguments'));
  return { label: `throw new ${type}`, conditional: false, reason: stringOf(childrenOf(first).at(-1)) };
}

/** The usual way to make a conditional `[Fact]` is an attribute of one's own, whose constructor sets `Skip`. */
function describeAssignment(assignment: Node, outer: ClassFrame): SkipDescription | null {
  const name = outer.titles.at(-1)?.replace(/Attribute$/, '') ?? '';
  if (!/(?:Fact|Theory)$/.test(name)) return null;
  if (!/^(?:(?:this|base)\.)?Skip$/.test(field(assignment, 'left')?.text ?? '')) return null;
  const reason = stringOf(field(assignment, 'right'));
  return { label: 'Skip =', conditional: true, reason, titles: [name], reach: 'callers' };
}

/** Without its namespace, its type arguments and the `Attribute` that may be left out. */
export function attributeName(attribute: Node): string {
  return (field(attribute, 'name')?.text ?? '').replace(/<.*/s, '').replace(/^.*[.:]|Attribute$/gs, '');
}

/** The value of the argument with one of these `|`-separated names, or of the first argument if `names` is null. */
export function argumentOf(attribute: Node, names: string | null): Node | null {
  const list = childrenOf(childrenOf(attribute).find(({ type }) => type === 'attribute_argument_list'));
  const isNamed = (argument: Node): boolean =>
    names?.split('|').includes(/^(\w+)\s*=(?!=)/.exec(argument.text)?.[1] ?? '') ?? true;
  const value = childrenOf(list.find(isNamed)).at(-1) ?? null;
  return value?.type === 'assignment_expression' ? field(value, 'right') : value;
}

function isString(node: Node | null | undefined): boolean {
  return /string_(?:literal|expression)$/.test(node?.type ?? '');
}

/** A string literal's value. Interpolations stay as they are written. */
export function stringOf(node: Node | null | undefined): string | null {
  const [, prefix = '', quotes = '', body] =
    (isString(node) && /^([$@]*)("{3,}(?=[^"])|")(.*)\2$/s.exec(node?.text ?? '')) || [];
  if (body === undefined) return null;
  return prefix.includes('@') ? body.replaceAll('""', '"') : quotes.length > 1 ? body.trim() : unescape(body);
}
