import type { Node } from '@vscode/tree-sitter-wasm';
import type { FunctionSite } from '../../model/outline';
import type { Range, SourceText } from '../../model/source-text';
import { excerpt } from '../../model/words';
import type { DeclaredTest, ScopedConstruct, Sites } from '../language';
import { ancestors, childrenOf, descendants, field, isGuarded, Nesting, rangeOf } from '../nodes';
import { type Callee, Callees, isFactory, skipWordOf } from './callees';
import { functionName, functionTypes, isFunction, patternOf, stringOf, withRowValues } from './literals';

export function readSites(root: Node, file: string, text: SourceText): Sites {
  return new SiteReader(root, file, text).read();
}

const skipWord =
  /\b(?:skip|todo|fixme|only|skipIf|runIf|todoIf|x(?:it|test|specify|describe|context)|fit|fdescribe|pending|ignore)\b(?<=[.'"{,]\s{0,80}\w+|\b[xfp]\w+)|\.if\(/;
/** A call with nothing but a title, which Mocha reports as pending. */
const testWithoutBody = /\b(?:it|test|specify)\((?<!\.\w+\()\s*(['"`])(?:(?!\1)[^\\\n]|\\.){0,500}\1[\s,]*\)/;

export function mayHoldSkip(_file: string, text: string): boolean {
  return skipWord.test(text) || testWithoutBody.test(text);
}

export function isTestFile(file: string): boolean {
  return /(?:^|[/._-])(?:tests?|specs?|e2e|cy|cypress|testing|integration)[/._-]|(?:Test|Spec)s?\./.test(file);
}

/** A test, suite, hook or named function that is open around the node being read. */
interface Frame {
  readonly range: Range;
  readonly test?: DeclaredTest;
  readonly functionName?: string;
  /** The parameter through which the runner passes its context. */
  readonly context?: Node | null;
}

const branches = /^(?:if_statement|ternary_expression|switch_statement|try_statement|binary_expression)$/;
const hook = /^(?:\w+\.)?(?:before|beforeEach|beforeAll|setup|suiteSetup)$/;
const classTypes = ['class_declaration', 'abstract_class_declaration', 'class'];

class SiteReader {
  private readonly tests: DeclaredTest[] = [];
  private readonly constructs: ScopedConstruct[] = [];
  private readonly functions: FunctionSite[] = [];
  private readonly frames = new Nesting<Frame>();
  private readonly classes = new Nesting<FunctionSite>();
  private readonly usedAliases = new Set<number>();
  private readonly callees: Callees;

  constructor(
    private readonly root: Node,
    private readonly file: string,
    private readonly text: SourceText,
  ) {
    this.callees = new Callees(root);
  }

  read(): Sites {
    for (const node of descendants(this.root, ['call_expression', ...functionTypes, ...classTypes])) {
      if (!node.isNamed) continue;
      if (node.type === 'call_expression') this.readCall(node);
      else this.readDeclaration(node);
    }
    // An alias that this file does not use is there for other files.
    for (const { name, value, callee } of this.callees.aliases) {
      if (this.usedAliases.has(value.id)) continue;
      const range = rangeOf(value);
      this.constructs.push({ ...describe(callee, name), range, titles: [name], scope: range, reach: 'callers' });
    }
    const constructs = this.constructs.toSorted((a, b) => a.range.start - b.range.start);
    return { tests: this.tests, constructs, functions: this.functions };
  }

  private readDeclaration(node: Node): void {
    const name = functionName(node);
    const owner = this.classes.around(node).at(-1);
    if (name === null) return;
    const range = rangeOf(node);
    if (classTypes.includes(node.type)) return this.classes.enter({ name, range });
    const isMember = node.parent?.type === 'class_body' || node.parent?.type.endsWith('field_definition');
    this.functions.push({ name: owner && isMember ? `${owner.name}.${name}` : name, range });
    this.frames.around(node);
    this.frames.enter({ range, functionName: name });
  }

  private readCall(call: Node): void {
    const target = field(call, 'function');
    if (target === null) return;
    const frames = this.frames.around(call);
    const values = childrenOf(field(call, 'arguments'));
    const callee = this.subtestCallee(target, frames) ?? (isOnParameter(target) ? null : this.callees.of(target));
    if (callee !== null && isFactory(callee)) return;
    if (callee !== null && this.declares(callee, values, frames)) return this.readTest(call, target, callee, values);
    if (this.skipsFromInside(target, callee, values, frames)) return this.readSkipCall(call, target, values);
    if (target.endIndex - target.startIndex < 40 && hook.test(target.text)) {
      this.frames.enter({ range: rangeOf(call), context: firstParameter(values.find(isFunction)) });
    }
  }

  /** node:test's `t.test('title', …)`. */
  private subtestCallee(target: Node, frames: readonly Frame[]): Callee | null {
    const isSubtest = field(target, 'property')?.text === 'test' && isContext(field(target, 'object'), frames);
    return isSubtest ? { isSuite: false, modifiers: [], chosen: false, alias: null } : null;
  }

  /** Playwright's `test.skip(condition, 'why')` and `test.skip(() => condition)` declare nothing. */
  private declares(callee: Callee, values: readonly Node[], frames: readonly Frame[]): boolean {
    const [title, ...rest] = values;
    if (title === undefined) return false;
    const word = skipWordOf(callee);
    if (isFunction(title)) return callee.isSuite;
    if (rest.some(isFunction) || callee.modifiers.includes('()')) return true;
    if (stringOf(title) === null) return word === 'todo' || (word !== null && rest.at(-1)?.type === 'call_expression');
    const inTest = frames.findLast((frame) => frame.test)?.test?.isSuite === false;
    return rest.length > 0
      ? word !== null || isTestFile(this.file)
      : !inTest && (word !== null || isTestFile(this.file));
  }

  private readTest(call: Node, target: Node, callee: Callee, values: readonly Node[]): void {
    const [title = call] = values;
    const parent = this.frames.around(call).findLast((frame) => frame.test)?.test;
    const isTable = callee.modifiers.includes('each') || callee.modifiers.includes('for');
    const written = isFunction(title) ? [] : [stringOf(title) ?? excerpt(title.text)];
    const test: DeclaredTest = {
      titles: [...(parent?.titles ?? []), ...written],
      patterns: [
        ...(parent?.patterns ?? []),
        ...written.map(() => (isTable ? withRowValues(patternOf(title)) : patternOf(title))),
      ],
      isSuite: callee.isSuite,
      range: rangeOf(call),
      nameRange: rangeOf(title),
    };
    this.tests.push(test);
    const takesRow = callee.modifiers.includes('each');
    const context = firstParameter(values.findLast(isFunction), callee.modifiers.includes('for') ? 1 : 0);
    this.frames.enter({ range: test.range, test, context: takesRow || callee.isSuite ? null : context });

    const add = (node: Node, what: Description): void => {
      const reach = what.pattern === 'only' ? 'others' : 'within';
      this.constructs.push({ ...what, range: rangeOf(node), titles: test.titles, scope: test.range, reach });
    };
    if (callee.alias !== null) this.usedAliases.add(callee.alias.id);
    if (skipWordOf(callee) !== null) {
      const head = headOf(target);
      const what = describe(callee, excerpt(head.text, 40));
      const guarded = what.pattern === 'skip' && isGuarded(call, parent?.range, branches);
      add(head, { ...what, conditional: what.conditional || guarded });
    } else if (values.length === 1 && !callee.isSuite && testWithoutBody.test(call.text)) {
      add(target, { pattern: 'skip', label: `${target.text} without a body`, conditional: false, reason: null });
    }
    for (const option of values.flatMap((value) => (value.type === 'object' ? childrenOf(value) : []))) {
      const what = describeOption(option);
      if (what !== null) add(option, what);
    }
  }

  /** `ctx.skip()`, `this.skip()`, Playwright's `test.skip()`, Jasmine's `pending()`, and the same in a helper. */
  private skipsFromInside(
    target: Node,
    callee: Callee | null,
    values: readonly Node[],
    frames: readonly Frame[],
  ): boolean {
    if (callee !== null) {
      const isPlain = callee.alias === null && target.type === 'member_expression' && values[0]?.type !== 'number';
      return isPlain && /^(?:skip|fixme)$/.test(callee.modifiers.join()) && isStatement(target);
    }
    const inRunner = frames.some((frame) => frame.functionName === undefined);
    if (target.type === 'identifier') {
      if (target.text === 'pending')
        return inRunner && values.every((value) => stringOf(value) !== null) && isStatement(target);
      return target.text === 'skip' && frames.some(({ context }) => /^\{[^]*\bskip\b/.test(context?.text ?? ''));
    }
    const object = field(target, 'object');
    if (object === null || !/^(?:skip|todo|fixme)$/.test(field(target, 'property')?.text ?? '')) return false;
    if (isContext(object, frames) || /^(?:\w+\.info\(\)|testInfo)$/.test(object.text)) return true;
    if (values[0]?.type === 'number' || !isStatement(target)) return false;
    const around = ancestors(target).filter((node) => isFunction(node));
    if (object.type === 'this') {
      const owner = around.find((node) => node.type !== 'arrow_function');
      return (
        owner !== undefined &&
        owner.type !== 'method_definition' &&
        values.length === 0 &&
        (inRunner || isTestFile(this.file))
      );
    }
    const parameter = around.flatMap(parametersOf).find((node) => nameOfParameter(node).text === object.text);
    if (parameter === undefined) return false;
    const isTyped = /\b(?:Test|Task|Mocha\.)Context\b|\bTestInfo\b/.test(parameter.text);
    return isTyped || (/^(?:t|ctx|context)$/.test(object.text) && isTestFile(this.file));
  }

  private readSkipCall(call: Node, target: Node, values: readonly Node[]): void {
    const frames = this.frames.around(call);
    const frame = frames.findLast((open) => open.test) ?? frames[0];
    const helper = frame?.functionName;
    const [first] = values;
    const takesCondition = first !== undefined && first.type !== 'true' && stringOf(first) === null;
    const scope = frame?.test?.range ?? (frame && helper ? frame.range : { start: 0, end: this.text.text.length });
    this.constructs.push({
      pattern: 'skip',
      label: excerpt(target.text, 40),
      range: rangeOf(call),
      conditional: takesCondition || helper !== undefined || isGuarded(call, scope, branches),
      reason: values.map(stringOf).find((value) => value !== null) ?? null,
      titles: frame?.test?.titles ?? (helper === undefined ? [] : [helper]),
      scope,
      reach: helper === undefined ? 'within' : 'callers',
    });
  }
}

type Description = Pick<ScopedConstruct, 'pattern' | 'label' | 'conditional' | 'reason'>;

function describe(callee: Callee, label: string): Description {
  const word = skipWordOf(callee) ?? '';
  const conditional = callee.chosen || /if$/i.test(word);
  return { pattern: word === 'only' ? 'only' : 'skip', label, conditional, reason: null };
}

/** `{ skip: 'why' }`, `{ todo: true }`, `{ only }` and Deno's `{ ignore }`. */
function describeOption(option: Node): Description | null {
  const key = field(option, 'key') ?? option;
  const word = stringOf(key) ?? key.text;
  const value = field(option, 'value') ?? option;
  if (!/^(?:skip|todo|only|ignore)$/.test(word) || /^(?:false|undefined|null)$/.test(value.type)) return null;
  return {
    pattern: word === 'only' ? 'only' : 'skip',
    label: `{ ${word} }`,
    conditional: value.type !== 'true' && stringOf(value) === null,
    reason: stringOf(value) ?? stringOf(childrenOf(value).findLast((part) => part.type.endsWith('string'))),
  };
}

/** `it.skip.each` of `it.skip.each([1, 2])`. */
function headOf(target: Node): Node {
  return target.type === 'call_expression' ? (field(target, 'function') ?? target) : target;
}

/** An iterator's or a query's `skip` is called for its result; a runner's is not. */
function isStatement(target: Node): boolean {
  const user = target.parent?.parent?.type ?? '';
  return /^(?:expression_statement|return_statement|arrow_function|binary_expression)$/.test(user);
}

/** `context.skip()` on a parameter of that name is not Mocha's `context`. */
function isOnParameter(target: Node): boolean {
  const object = field(target, 'object');
  if (object?.type !== 'identifier' || object.text !== 'context') return false;
  return ancestors(target).some((outer) =>
    parametersOf(outer).some((node) => nameOfParameter(node).text === 'context'),
  );
}

function isContext(object: Node | null, frames: readonly Frame[]): boolean {
  return object?.type === 'identifier' && frames.some(({ context }) => context?.text === object.text);
}

function parametersOf(callback: Node | undefined): Node[] {
  const single = field(callback, 'parameter');
  return single === null ? childrenOf(field(callback, 'parameters')) : [single];
}

function nameOfParameter(parameter: Node): Node {
  return field(parameter, 'pattern') ?? parameter;
}

function firstParameter(callback: Node | undefined, after = 0): Node | null {
  const parameter = parametersOf(callback)[after];
  return parameter === undefined ? null : nameOfParameter(parameter);
}
