import type { Node } from '@vscode/tree-sitter-wasm';
import type { SourceText } from '../../base/source-text';
import { excerpt } from '../../base/words';
import type { FunctionSite } from '../../model/outline';
import type { DeclaredTest, ScopedConstruct, Sites } from '../language';
import { ancestors, childrenOf, descendants, field, isGuarded, Nesting, rangeOf } from '../nodes';
import { type Callee, Callees, isFactory, skipWordOf } from './callees';
import { type Call, calleeOf, declaresTest, type JavaScriptFrame, parameterAt, skipsFromInside } from './calls';
import { branchAround } from './declared-if';
import { isTestFile, testWithoutBody } from './hints';
import { functionName, functionTypes, isFunction, patternOf, stringOf, withRowValues } from './literals';

export function readSites(root: Node, file: string, text: SourceText): Sites {
  return new JavaScriptSites(root, file, text).read();
}

const branches = /^(?:if_statement|ternary_expression|switch_statement|try_statement|binary_expression)$/;
const worthReading = /skip|todo|fixme|pending|function|\b[xf]?(?:it|test|describe)\b/;
const hook = /^(?:\w+\.)?(?:before|beforeEach|beforeAll|setup|suiteSetup)$/;
const classTypes = ['class_declaration', 'abstract_class_declaration', 'class'];

class JavaScriptSites {
  private readonly tests: DeclaredTest[] = [];
  private readonly constructs: ScopedConstruct[] = [];
  private readonly functions: FunctionSite[] = [];
  private readonly frames = new Nesting<JavaScriptFrame>();
  private readonly classes = new Nesting<FunctionSite>();
  private readonly usedAliases = new Set<number>();
  private readonly callees: Callees;
  private readonly inTestFile: boolean;
  /**
   * The end of the last test whose body does not match `worthReading`. Nodes before it are skipped, which is most of a
   * typical test file.
   */
  private plainUntil = 0;

  constructor(
    private readonly root: Node,
    file: string,
    private readonly text: SourceText,
  ) {
    this.inTestFile = isTestFile(file);
    this.callees = new Callees(root, this.inTestFile);
  }

  read(): Sites {
    for (const node of descendants(this.root, ['call_expression', ...functionTypes, ...classTypes])) {
      if (node.startIndex < this.plainUntil) continue;
      if (node.type === 'call_expression') this.readCall(node);
      else if (node.isNamed) this.readDeclaration(node);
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

  private readCall(node: Node): void {
    const target = field(node, 'function');
    if (target === null) return;
    const values = childrenOf(field(node, 'arguments'));
    const call: Call = { node, target, values, frames: this.frames.around(node), inTestFile: this.inTestFile };
    const callee = calleeOf(call, this.callees);
    if (callee !== null && isFactory(callee)) return;
    if (callee !== null && declaresTest(call, callee)) return this.readTest(call, callee);
    if (skipsFromInside(call, callee)) return this.readSkipCall(call);
    if (target.endIndex - target.startIndex < 40 && hook.test(target.text)) {
      this.frames.enter({ range: rangeOf(node), context: parameterAt(values.find(isFunction), 0) });
    }
  }

  private readTest({ node: call, target, values, frames }: Call, callee: Callee): void {
    const [title = call] = values;
    const parent = frames.findLast((frame) => frame.test)?.test;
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
    const isPlain = !callee.isSuite && !worthReading.test(this.text.text.slice(test.nameRange.end, test.range.end));
    if (isPlain) this.plainUntil = test.range.end;
    const takesRow = callee.modifiers.includes('each');
    const context = parameterAt(values.findLast(isFunction), callee.modifiers.includes('for') ? 1 : 0);
    this.frames.enter({ range: test.range, test, context: takesRow || callee.isSuite ? null : context });

    const add = (node: Node, what: CallMeaning, explains: ScopedConstruct['reach'] = 'within'): void => {
      const reach = what.pattern === 'only' ? 'others' : explains;
      this.constructs.push({ ...what, range: rangeOf(node), titles: test.titles, scope: test.range, reach });
    };
    if (callee.alias !== null) this.usedAliases.add(callee.alias.id);
    if (skipWordOf(callee) !== null) {
      const head = headOf(target);
      const what = describe(callee, excerpt(head.text, 40));
      const guarded = what.pattern === 'skip' && ancestors(call, parent?.range).some(({ type }) => branches.test(type));
      add(head, { ...what, conditional: what.conditional || guarded });
    } else if (values.length === 1 && !callee.isSuite && testWithoutBody.test(call.text)) {
      // A call whose result is used is to some other function of that name.
      if (/^(?:arguments|template_substitution)$/.test(call.parent?.type ?? '')) return;
      add(target, { pattern: 'skip', label: `${target.text} without a body`, conditional: false, reason: null });
    } else if (this.inTestFile) {
      const label = branchAround(call, title, parent?.range);
      if (label !== null) add(headOf(target), { pattern: 'skip', label, conditional: true, reason: null }, 'none');
    }
    for (const option of values.flatMap((value) => (value.type === 'object' ? childrenOf(value) : []))) {
      const what = describeOption(option);
      if (what !== null) add(option, what);
    }
  }

  private readSkipCall({ node: call, target, values, frames }: Call): void {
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

type CallMeaning = Pick<ScopedConstruct, 'pattern' | 'label' | 'conditional' | 'reason'>;

function describe(callee: Callee, label: string): CallMeaning {
  const word = skipWordOf(callee) ?? '';
  const conditional = callee.chosen || /if$/i.test(word);
  return { pattern: word === 'only' ? 'only' : 'skip', label, conditional, reason: null };
}

/** `{ skip: 'why' }`, `{ todo: true }`, `{ only }` and Deno's `{ ignore }`. */
function describeOption(option: Node): CallMeaning | null {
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
