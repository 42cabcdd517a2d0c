import type { Range } from '../../base/source-text';
import type { Node } from '../../languages/syntax';
import { isReached, type Script, withoutParentheses } from './script';

/** By node type: the node that gets the mutant, or whether the node itself does. */
type Rules = Readonly<Record<string, (node: Node) => Node | boolean>>;

const comparisons = '< <= > >= == != === !==';
const swappedMethods = new Set(
  `charAt endsWith startsWith every some filter reverse slice sort substr substring toLocaleLowerCase toLocaleUpperCase
  toLowerCase toUpperCase trim trimEnd trimStart min max setDate setTime setFullYear setMonth setHours setMinutes
  setSeconds setMilliseconds setUTCDate setUTCFullYear setUTCMonth setUTCHours setUTCMinutes setUTCSeconds
  setUTCMilliseconds`.split(/\s+/),
);

const always = (): boolean => true;

/** Where each of Stryker's mutators can act. A rule may name too many nodes, but never too few. */
const rulesByMutator: Readonly<Record<string, Rules>> = {
  ArithmeticOperator: { binary_expression: (node) => hasOperator('+ - * / %')(node) && !joinsStrings(node) },
  ArrayDeclaration: { array: always, call_expression: callsArray, new_expression: callsArray },
  ArrowFunction: { arrow_function: (node) => field(node, 'body')?.type !== 'statement_block' },
  AssignmentOperator: { augmented_assignment_expression: always },
  BlockStatement: { statement_block: hasContent },
  BooleanLiteral: { true: always, false: always, unary_expression: hasOperator('!') },
  CallExpression: { expression_statement: always, throw_statement: always, call_expression: always },
  ConditionalExpression: {
    binary_expression: hasOperator(`${comparisons} && ||`),
    if_statement: conditionOf,
    while_statement: conditionOf,
    do_statement: conditionOf,
    for_statement: conditionOf,
    switch_case: hasBody,
    switch_default: hasBody,
  },
  EqualityOperator: { binary_expression: hasOperator(comparisons) },
  LogicalOperator: { binary_expression: hasOperator('&& || ??') },
  MethodExpression: { call_expression: callsSwappedMethod },
  ObjectLiteral: { object: hasContent },
  OptionalChaining: { member_expression: isOptional, subscript_expression: isOptional, call_expression: isOptional },
  Regex: { regex: always, string: (node) => field(node.parent?.parent ?? null, 'constructor')?.text === 'RegExp' },
  StringLiteral: { template_string: always, string: isValue },
  UnaryOperator: { unary_expression: hasOperator('+ - ~') },
  UpdateOperator: { update_expression: always },
};

export const mutatorNames = Object.keys(rulesByMutator);

/**
 * The offsets within `range` at which a mutant of this mutator starts, ascending. The source is asked as well as the
 * report, since a report may be partial or older than the line.
 */
export function sitesOf(script: Script, mutator: string, range: Range): number[] {
  const reported = script.mutants.filter((mutant) => mutant.mutator === mutator).map((mutant) => mutant.range.start);
  const rules = Object.hasOwn(rulesByMutator, mutator) ? (rulesByMutator[mutator] ?? {}) : {};
  const first = script.root.descendantForIndex(range.start, range.start + 1);
  const last = script.root.descendantForIndex(range.end - 1, range.end);
  const nodes = script.root.descendantsOfType(Object.keys(rules), first?.startPosition, last?.endPosition);
  const possible = nodes.flatMap((node) => {
    const site = node?.isNamed ? rules[node.type]?.(node) : false;
    if (!node || !site) return [];
    const mutated = site === true ? node : site;
    return isReached(script, mutated) ? [mutated.startIndex] : [];
  });
  const within = [...reported, ...possible].filter((start) => range.start <= start && start < range.end);
  return [...new Set(within)].sort((a, b) => a - b);
}

function field(node: Node | null, name: string): Node | null {
  const child = node?.childForFieldName(name);
  return child ? withoutParentheses(child) : null;
}

function hasOperator(operators: string): (node: Node) => boolean {
  const wanted = operators.split(' ');
  return (node) => wanted.includes(field(node, 'operator')?.type ?? '');
}

function joinsStrings(node: Node): boolean {
  const left = field(node, 'left');
  const nearLeft = left?.type === 'binary_expression' && !hasOperator('&& || ??')(left) ? field(left, 'right') : left;
  return [nearLeft, field(node, 'right')].some((side) => side?.type === 'string' || side?.type === 'template_string');
}

function callsArray(node: Node): boolean {
  return (field(node, 'function') ?? field(node, 'constructor'))?.text === 'Array';
}

function callsSwappedMethod(node: Node): boolean {
  const callee = field(node, 'function');
  return swappedMethods.has((field(callee, 'property') ?? field(callee, 'index'))?.text ?? '');
}

function hasContent(node: Node): boolean {
  return node.namedChildren.some((child) => child?.type !== 'comment');
}

function hasBody(node: Node): boolean {
  return field(node, 'body') !== null;
}

/** A `for` without a condition is mutated as a whole. */
function conditionOf(node: Node): Node {
  const condition = field(node, 'condition');
  return condition === null || condition.type === 'empty_statement' ? node : condition;
}

function isOptional(node: Node): boolean {
  return node.children.some((child) => child?.type === 'optional_chain' || child?.type === '?.');
}

function isValue(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === 'pair') return parent.startIndex !== node.startIndex;
  if (parent?.type === 'export_statement') return field(parent, 'source') === null;
  return parent?.type !== 'jsx_attribute' && parent?.type !== 'expression_statement';
}
