import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../../base/source-text';
import type { DeclaredTest } from '../language';
import { ancestors, childrenOf, field } from '../nodes';
import { spelledLength } from '../titles';
import { type Callee, type Callees, isRunnerName, plain, skipWordOf } from './callees';
import { isFunction, patternOf, stringOf } from './literals';

export interface Call {
  readonly node: Node;
  /** What is called. */
  readonly target: Node;
  readonly values: readonly Node[];
  /** Outermost first. */
  readonly frames: readonly JavaScriptFrame[];
  readonly inTestFile: boolean;
}

/** A test, suite, hook or named function that is open around a call. */
export interface JavaScriptFrame {
  readonly range: Range;
  readonly test?: DeclaredTest;
  readonly functionName?: string;
  /** The parameter through which the runner passes its context. */
  readonly context?: Node | null;
}

/** Null if the call is not to a test runner's function. */
export function calleeOf({ target, frames }: Call, callees: Callees): Callee | null {
  const object = field(target, 'object');
  // node:test's `t.test('title', …)`.
  if (field(target, 'property')?.text === 'test' && isContext(object, frames)) return plain(false, []);
  const callee = callees.of(target);
  // A parameter called `context` is not Mocha's function of that name.
  return callee !== null && object?.text === 'context' && parameterNamed(object) ? null : callee;
}

/** Playwright's `test.skip(condition, 'why')` and `test.skip(() => condition)` declare nothing. */
export function declaresTest({ target, values, frames, inTestFile }: Call, callee: Callee): boolean {
  const [title, ...rest] = values;
  if (title === undefined) return false;
  const word = skipWordOf(callee);
  const body = rest.findLast(isFunction);
  const inTest = frames.findLast((frame) => frame.test)?.test?.isSuite === false;
  const hasTitle = spelledLength([patternOf(title)]) > 0;
  if (callee.imported !== undefined && !isRunnerName(callee.imported)) {
    // Any function may take a string and a callback, so one that wraps tests or runs inside a test is not taken for a test.
    return hasTitle && !inTest && body !== undefined && !/\b(?:it|test|describe)\b[.\w]*\(/.test(body.text);
  }
  if (isFunction(title)) return callee.isSuite && callee.imported === undefined;
  if (body !== undefined || callee.modifiers.includes('()'))
    return callee.imported === undefined || (hasTitle && !inTest);
  if (callee.imported !== undefined) return word === 'todo';
  const last = rest.at(-1);
  if (hasTitle) return (word !== null || inTestFile) && (last !== undefined || !inTest);
  const passesBody = last !== undefined && /^(?:identifier|(?:member|call)_expression)$/.test(last.type);
  return (
    word === 'todo' ||
    (passesBody && inTestFile && !inTest && (callee.isSuite || !/test\.(?:skip|fixme)$/i.test(target.text)))
  );
}

/** `ctx.skip()`, `this.skip()`, Playwright's `test.skip()`, Jasmine's `pending()`, and the same in a helper. */
export function skipsFromInside(call: Call, callee: Callee | null): boolean {
  const { node, target, values, frames, inTestFile } = call;
  // An iterator's or a query's `skip` takes a number and is called for its result.
  const isStatement = /^(?:(?:expression|return)_statement|arrow_function|binary_expression)$/.test(
    node.parent?.type ?? '',
  );
  const looksRight = isStatement && values[0]?.type !== 'number';
  if (callee !== null) {
    const isRunner = callee.alias === null && (callee.imported === undefined || isRunnerName(callee.imported));
    return (
      looksRight && isRunner && target.type === 'member_expression' && /^(?:skip|fixme)$/.test(callee.modifiers.join())
    );
  }
  const inRunner = frames.some((frame) => frame.functionName === undefined);
  if (target.type === 'identifier') {
    if (target.text === 'pending') return inRunner && looksRight && values.every((value) => stringOf(value) !== null);
    return target.text === 'skip' && frames.some(({ context }) => /^\{[^]*\bskip\b/.test(context?.text ?? ''));
  }
  const object = field(target, 'object');
  if (object === null || !/^(?:skip|todo|fixme)$/.test(field(target, 'property')?.text ?? '')) return false;
  if (isContext(object, frames) || /^(?:\w+\.info\(\)|testInfo)$/.test(object.text)) return true;
  if (!looksRight) return false;
  if (object.type === 'this') {
    const owner = ancestors(node).find((outer) => isFunction(outer) && outer.type !== 'arrow_function');
    return owner !== undefined && owner.type !== 'method_definition' && values.length === 0 && (inRunner || inTestFile);
  }
  const parameter = parameterNamed(object);
  if (parameter === undefined) return false;
  const isTyped = /\b(?:Test|Task|Mocha\.)Context\b|\bTestInfo\b/.test(parameter.text);
  return isTyped || (inTestFile && /^(?:t|ctx|context|info)$/.test(object.text));
}

/** The name or the pattern of a callback's parameter, without its type. */
export function parameterAt(callback: Node | undefined, index: number): Node | null {
  const parameter = parametersOf(callback)[index];
  return field(parameter, 'pattern') ?? parameter ?? null;
}

function parameterNamed(name: Node): Node | undefined {
  if (name.type !== 'identifier') return undefined;
  const parameters = ancestors(name).filter(isFunction).flatMap(parametersOf);
  return parameters.find((parameter) => (field(parameter, 'pattern') ?? parameter).text === name.text);
}

function parametersOf(callback: Node | undefined): Node[] {
  const single = field(callback, 'parameter');
  return single === null ? childrenOf(field(callback, 'parameters')) : [single];
}

function isContext(object: Node | null, frames: readonly JavaScriptFrame[]): boolean {
  return object?.type === 'identifier' && frames.some(({ context }) => context?.text === object.text);
}
