import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../../base/source-text';
import type { FunctionSite } from '../../model/outline';
import type { DeclaredTest, ScopedConstruct, Sites } from '../language';
import { childrenOf, descendants, field, isGuarded, Nesting, rangeOf, unescape } from '../nodes';

/** A class or a method that is open around the node being read, and the tests that a skip in it affects. */
interface JavaFrame extends Pick<ScopedConstruct, 'titles' | 'scope' | 'reach'> {
  readonly range: Range;
  readonly isClass: boolean;
}

type AnnotationMeaning = Pick<ScopedConstruct, 'label' | 'conditional' | 'reason'>;

const classTypes = ['class_declaration', 'interface_declaration', 'enum_declaration', 'record_declaration'];
const methodTypes = ['method_declaration', 'constructor_declaration'];
const branches = /^(?:if_statement|switch_expression|try_statement|try_with_resources_statement|lambda_expression)$/;

export function readSites(root: Node): Sites {
  const tests: DeclaredTest[] = [];
  const constructs: ScopedConstruct[] = [];
  const functions: FunctionSite[] = [];
  const frames = new Nesting<JavaFrame>();
  const imports = descendants(root, ['import_declaration']).map(({ text }) => text);
  const add = (node: Node, what: AnnotationMeaning, { titles, scope, reach }: JavaFrame): void => {
    constructs.push({ pattern: 'skip', ...what, range: rangeOf(node), titles, scope, reach });
  };

  for (const node of descendants(root, [...classTypes, ...methodTypes, 'method_invocation', 'throw_statement'])) {
    const open = frames.around(node);
    const outer = open.at(-1);
    if (node.type === 'method_invocation' || node.type === 'throw_statement') {
      const what = node.type === 'throw_statement' ? describeThrow(node) : describeCall(node, imports);
      if (!what || !outer) continue;
      const conditional = what.conditional || outer.reach === 'callers' || isGuarded(node, outer.range, branches);
      add(node, { ...what, conditional }, outer);
      continue;
    }
    const nameNode = field(node, 'name');
    if (nameNode === null) continue;
    const isClass = classTypes.includes(node.type);
    const range = rangeOf(node);
    const owner = open.findLast((frame) => frame.isClass);
    const titles = [...(owner?.titles ?? []), nameNode.text];
    if (!isClass) functions.push({ name: titles.join('.'), range });
    // The methods of an anonymous class run as a part of the method around them.
    if (outer && !outer.isClass) continue;
    const annotations = childrenOf(childrenOf(node).find(({ type }) => type === 'modifiers'));
    const isAnnotated = (name: RegExp): boolean => annotations.some((annotation) => name.test(simpleName(annotation)));
    const isTest =
      isClass ||
      isAnnotated(/Test$|^(?:Test(?:Factory|Template)|Theory|Property)$/) ||
      nameNode.text.startsWith('test');
    let frame: JavaFrame = { range, isClass, titles, scope: range, reach: 'within' };
    if (isTest) {
      const displayName = textOf(
        annotations.find((annotation) => simpleName(annotation) === 'DisplayName'),
        'value',
      );
      const test = { titles, patterns: titles, isSuite: isClass, range, nameRange: rangeOf(nameNode) };
      tests.push(displayName === null ? test : { ...test, displayName });
    } else if (owner && isAnnotated(/^Before/)) {
      frame = { ...owner, range, isClass };
    } else {
      frame = { ...frame, titles: [titles.join('.')], reach: 'callers' };
    }
    frames.enter(frame);
    for (const annotation of annotations) {
      const what = describeAnnotation(annotation, imports);
      if (what) add(annotation, what, frame);
    }
  }
  return { tests, constructs, functions };
}

function describeAnnotation(annotation: Node, imports: readonly string[]): AnnotationMeaning | null {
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

function describeCall(call: Node, imports: readonly string[]): AnnotationMeaning | null {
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

function describeThrow(statement: Node): AnnotationMeaning | null {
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
