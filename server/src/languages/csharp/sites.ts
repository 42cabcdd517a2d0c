import type { Node } from '@vscode/tree-sitter-wasm';
import { type Declaration, readClassSites } from '../class-sites';
import type { Sites } from '../language';
import { childrenOf, descendants, field } from '../nodes';
import { argumentOf, attributeName, describeAttribute, describeSkip, stringOf, testAttribute } from './skips';

const classTypes = ['class_declaration', 'struct_declaration', 'record_declaration', 'interface_declaration'];
const branches =
  /^(?:(?:if|switch|try|for|foreach|while)_statement|(?:switch|lambda|conditional|binary)_expression|preproc_if)$/;
const setUp = /SetUp$|^(?:Test|Class|Assembly)Initialize$/;

export function readSites(root: Node): Sites {
  return readClassSites(root, {
    classTypes,
    memberTypes: ['method_declaration', 'constructor_declaration', 'property_declaration'],
    skipTypes: ['invocation_expression', 'object_creation_expression', 'assignment_expression'],
    branches,
    describeDeclaration,
    describeAnnotation: describeAttribute,
    describeSkip,
  });
}

function describeDeclaration(node: Node): Declaration {
  const attributes = attributesOf(node);
  // Object mappers and ORMs have an `[Ignore]` too, so it counts only on a test or on a test class.
  const isTestCode = classTypes.includes(node.type) ? holdsTests(node) : isTest(node);
  return {
    isTest: isTest(node),
    isSetUp: node.type === 'constructor_declaration' || attributes.some((one) => setUp.test(attributeName(one))),
    displayName: attributes.flatMap((one) => stringOf(argumentOf(one, 'DisplayName|TestName')) ?? [])[0] ?? null,
    annotations: isTestCode ? attributes : [],
  };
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
