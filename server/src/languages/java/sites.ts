import type { Node } from '@vscode/tree-sitter-wasm';
import { type ClassFrame, type Declaration, readClassSites, type SkipDescription } from '../class-sites';
import type { Sites } from '../language';
import { childrenOf, descendants, field, unescape } from '../nodes';

export function readSites(root: Node): Sites {
  const imports = descendants(root, ['import_declaration']).map(({ text }) => text);
  return readClassSites(root, {
    classTypes: ['class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration'],
    memberTypes: ['method_declaration', 'constructor_declaration'],
    skipTypes: ['method_invocation', 'throw_statement'],
    branches: /^(?:if_statement|switch_expression|try_statement|try_with_resources_statement|lambda_expression)$/,
    describeDeclaration,
    describeAnnotation: (annotation) => describeAnnotation(annotation, imports),
    describeSkip: (node) => (node.type === 'throw_statement' ? describeThrow(node) : describeCall(node, imports)),
  });
}

function describeDeclaration(node: Node, outer: ClassFrame | undefined): Declaration | null {
  // The methods of an anonymous class run as a part of the method around them.
  if (outer && !outer.isClass) return null;
  const annotations = childrenOf(childrenOf(node).find(({ type }) => type === 'modifiers'));
  const annotated = (name: RegExp): Node | undefined => annotations.find((one) => name.test(simpleName(one)));
  const hasTestName = field(node, 'name')?.text.startsWith('test') === true;
  return {
    isTest: hasTestName || annotated(/Test$|^(?:Test(?:Factory|Template)|Theory|Property)$/) !== undefined,
    isSetUp: annotated(/^Before/) !== undefined,
    displayName: textOf(annotated(/^DisplayName$/), 'value'),
    annotations,
  };
}

function describeAnnotation(annotation: Node, imports: readonly string[]): SkipDescription | null {
  const name = simpleName(annotation);
  const label = `@${name}`;
  if (name === 'Test') {
    const isOff = valueOf(annotation, 'enabled')?.type === 'false';
    return isOff ? { label: '@Test(enabled = false)', conditional: false, reason: null } : null;
  }
  const isSwitch = /^(?:Enabled|Disabled)(?:On|If|For|In)/.test(name);
  if (isSwitch) return { label, conditional: true, reason: textOf(annotation, 'disabledReason') };
  if (name !== 'Disabled' && name !== 'Ignore') return null;
  // Persistence libraries have an `@Ignore` too.
  const origin = imports.find((line) => line.endsWith(`.${name};`)) ?? field(annotation, 'name')?.text ?? '';
  const isForeign = origin.includes('.') && !/junit|testng|jqwik/.test(origin);
  return isForeign ? null : { label, conditional: false, reason: textOf(annotation, 'value') };
}

function describeCall(call: Node, imports: readonly string[]): SkipDescription | null {
  const name = field(call, 'name')?.text ?? '';
  if (!/^(?:assume(?:True|False|That\w*|NotNull|NoException)|assumingThat|abort)$/.test(name)) return null;
  const owner = field(call, 'object')?.text;
  const isImported = imports.some(
    (line) => /\.Assum(?:e|ptions)\./.test(line) && (line.endsWith(`.${name};`) || line.endsWith('*;')),
  );
  if (owner === undefined ? !isImported : !/(?:^|\.)Assum(?:e|ptions)$/.test(owner)) return null;
  const values = childrenOf(field(call, 'arguments'));
  const never = name === 'assumeTrue' ? 'false' : name === 'assumeFalse' ? 'true' : null;
  const reasons = values.map((value) => stringOf(field(value, 'body') ?? value));
  return {
    label: name,
    conditional: name !== 'abort' && !values.some(({ type }) => type === never),
    reason: reasons.find((reason) => reason !== null) ?? null,
  };
}

function describeThrow(statement: Node): SkipDescription | null {
  const thrown = statement.firstNamedChild;
  const type = /\b(?:Skip|TestAborted|AssumptionViolated)Exception$/.exec(field(thrown, 'type')?.text ?? '')?.[0];
  if (type === undefined) return null;
  return {
    label: `throw new ${type}`,
    conditional: false,
    reason: stringOf(childrenOf(field(thrown, 'arguments'))[0]),
  };
}

function simpleName(annotation: Node): string {
  return field(annotation, 'name')?.text.split('.').at(-1) ?? '';
}

function valueOf(annotation: Node | undefined, key: string): Node | null {
  const values = childrenOf(field(annotation, 'arguments'));
  const pair = values.find((value) => field(value, 'key')?.text === key);
  return field(pair, 'value') ?? (key === 'value' ? (values[0] ?? null) : null);
}

function textOf(annotation: Node | undefined, key: string): string | null {
  return stringOf(valueOf(annotation, key));
}

function stringOf(node: Node | null | undefined): string | null {
  if (node?.type !== 'string_literal') return null;
  return unescape(node.text.startsWith('"""') ? node.text.slice(3, -3).trim() : node.text.slice(1, -1));
}
