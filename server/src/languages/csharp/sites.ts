import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../../base/source-text';
import type { FunctionSite } from '../../model/outline';
import type { DeclaredTest, ScopedConstruct, Sites } from '../language';
import { childrenOf, descendants, field, isGuarded, Nesting, rangeOf } from '../nodes';
import {
  argumentOf,
  attributeName,
  type SkipDescription,
  describeAssignment,
  describeAttribute,
  describeCall,
  describeCreation,
  stringOf,
  testAttribute,
} from './skips';

/** A class or a member that is open around the node being read, and the tests that a skip in it affects. */
interface CSharpFrame extends Pick<ScopedConstruct, 'titles' | 'scope' | 'reach'> {
  readonly range: Range;
  readonly isClass: boolean;
}

const classTypes = ['class_declaration', 'struct_declaration', 'record_declaration', 'interface_declaration'];
const memberTypes = ['method_declaration', 'constructor_declaration', 'property_declaration'];
const skipTypes = ['invocation_expression', 'object_creation_expression'];
const branches =
  /^(?:(?:if|switch|try|for|foreach|while)_statement|(?:switch|lambda|conditional|binary)_expression|preproc_if)$/;
const setUp = /SetUp$|^(?:Test|Class|Assembly)Initialize$/;

export function readSites(root: Node): Sites {
  const tests: DeclaredTest[] = [];
  const constructs: ScopedConstruct[] = [];
  const functions: FunctionSite[] = [];
  const frames = new Nesting<CSharpFrame>();
  const add = (node: Node, what: SkipDescription, { titles, scope, reach }: CSharpFrame): void => {
    constructs.push({ pattern: 'skip', ...what, range: rangeOf(node), titles, scope, reach });
  };

  for (const node of descendants(root, [...classTypes, ...memberTypes, ...skipTypes, 'assignment_expression'])) {
    const open = frames.around(node);
    const outer = open.at(-1);
    if (node.type === 'assignment_expression') {
      const name = outer?.titles.at(-1)?.replace(/Attribute$/, '') ?? '';
      const what = /(?:Fact|Theory)$/.test(name) ? describeAssignment(node) : null;
      if (what && outer) add(node, what, { ...outer, titles: [name], reach: 'callers' });
      continue;
    }
    if (skipTypes.includes(node.type)) {
      const what = node.type === 'invocation_expression' ? describeCall(node) : describeCreation(node);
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
    const attributes = attributesOf(node);
    let frame: CSharpFrame = { range, isClass, titles, scope: range, reach: 'within' };
    if (isClass || isTest(node)) {
      const test = { titles, patterns: titles, isSuite: isClass, range, nameRange: rangeOf(nameNode) };
      const [displayName] = attributes.flatMap((one) => stringOf(argumentOf(one, 'DisplayName|TestName')) ?? []);
      tests.push(displayName === undefined ? test : { ...test, displayName });
    } else if (
      owner &&
      (node.type === 'constructor_declaration' || attributes.some((one) => setUp.test(attributeName(one))))
    ) {
      frame = { ...owner, range, isClass };
    } else frame = { ...frame, titles: [titles.join('.')], reach: 'callers' };
    frames.enter(frame);
    // Object mappers and ORMs have an `[Ignore]` too, so it counts only on a test or on a test class.
    for (const attribute of (isClass ? holdsTests(node) : isTest(node)) ? attributes : []) {
      const what = describeAttribute(attribute);
      if (what) add(attribute, what, frame);
    }
  }
  return { tests, constructs, functions };
}

function attributesOf(declaration: Node): Node[] {
  const lists = childrenOf(declaration).filter(({ type }) => type === 'attribute_list');
  return lists.flatMap(childrenOf).filter(({ type }) => type === 'attribute');
}

function isTest(node: Node): boolean {
  return node.type === 'method_declaration' && attributesOf(node).some((one) => testAttribute.test(attributeName(one)));
}

/** A class may inherit all its tests, so its attributes and its name count too. */
function holdsTests(node: Node): boolean {
  const attributes = attributesOf(node);
  if (attributes.length === 0) return false;
  return (
    attributes.some((one) => /^Test(?:Class|Fixture)/.test(attributeName(one))) ||
    /Tests?$/.test(field(node, 'name')?.text ?? '') ||
    descendants(node, ['method_declaration']).some(isTest)
  );
}
