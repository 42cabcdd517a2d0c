import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../../base/source-text';
import { excerpt } from '../../base/words';
import type { FunctionSite } from '../../model/outline';
import type { DeclaredTest, ScopedConstruct, Sites } from '../language';
import { ancestors, childrenOf, contains, descendants, field, isGuarded, Nesting, rangeOf, unescape } from '../nodes';
import { anyText, captures } from '../titles';
import { buildTagConstruct } from './build-tags';

/** A function or subtest that is open around the node being read. */
interface GoFrame {
  readonly range: Range;
  readonly titles: readonly string[];
  readonly test: DeclaredTest | null;
}

export const testName = /^(?:Test|Benchmark|Fuzz|Example)(?!\p{Ll})/u;
const branches = /^(?:if_statement|(?:expression|type)_switch_statement|select_statement|for_statement)$/;

export function readSites(root: Node, file: string): Sites {
  const isTestFile = file.endsWith('_test.go');
  const tests: DeclaredTest[] = [];
  const functions: FunctionSite[] = [];
  const skips: ScopedConstruct[] = [];
  const shorts: { construct: ScopedConstruct; guards: Range | null }[] = [];
  const frames = new Nesting<GoFrame>();
  const testing = testingName(root);
  const namesakes = new Map<string, number>();
  const starters = suiteStarters(root);

  for (const node of descendants(root, ['function_declaration', 'method_declaration', 'call_expression'])) {
    const frame = frames.around(node).at(-1);
    const range = rangeOf(node);
    if (node.type !== 'call_expression') {
      const declared = readFunction(node, isTestFile, starters);
      functions.push({ name: declared.name, range });
      if (declared.test) tests.push(declared.test);
      frames.enter({ range, titles: declared.test?.titles ?? [declared.name], test: declared.test });
      continue;
    }
    const target = field(node, 'function');
    const method = (field(target, 'field') ?? target)?.text;
    const operand = field(target, 'operand');
    const values = childrenOf(field(node, 'arguments'));
    const place = {
      range,
      titles: frame?.titles ?? [],
      scope: frame?.range ?? range,
      reach: frame?.test ? 'own' : 'callers',
    } as const;
    if (method === 'Run' && frame?.test && values[0] && isSubtest(values)) {
      const test = subtest(frame.test, node, values[0], namesakes);
      tests.push(test);
      frames.enter({ range, titles: test.titles, test });
    } else if (method === 'Short' && (operand?.text ?? '.') === testing) {
      const construct = {
        ...place,
        pattern: 'testing.Short',
        label: 'testing.Short()',
        conditional: true,
        reason: null,
      } as const;
      shorts.push({ construct, guards: guardedBy(node) });
    } else if (target && /^Skip(?:f|Now)?$/.test(method ?? '') && skipsTest(node, operand, values, root, isTestFile)) {
      const conditional = !frame?.test || isGuarded(node, place.scope, branches);
      skips.push({
        ...place,
        pattern: 't.Skip',
        label: excerpt(target.text, 40),
        conditional,
        reason: stringOf(values[0]),
      });
    }
  }

  // `if testing.Short() { t.Skip() }` is one decision, so it is one construct that either pattern names.
  const isGuard = (short: (typeof shorts)[number], skip: ScopedConstruct): boolean =>
    short.guards !== null && contains(short.guards, skip.range);
  const tag = isTestFile ? buildTagConstruct(root) : null;
  const constructs = [
    ...(tag ? [tag] : []),
    ...skips.map((skip) =>
      shorts.some((short) => isGuard(short, skip)) ? { ...skip, alsoMatches: 'testing.Short' as const } : skip,
    ),
    ...shorts.filter((short) => !skips.some((skip) => isGuard(short, skip))).map(({ construct }) => construct),
  ];
  return { tests, functions, constructs: constructs.sort((a, b) => a.range.start - b.range.start) };
}

function readFunction(
  node: Node,
  isTestFile: boolean,
  starters: ReadonlyMap<string, string | null>,
): { name: string; test: DeclaredTest | null } {
  const nameNode = field(node, 'name') ?? node;
  const own = nameNode.text;
  const receiver = field(node, 'receiver');
  const owner = receiver === null ? undefined : descendants(receiver, ['type_identifier'])[0]?.text;
  const name = owner === undefined ? own : `${owner}.${own}`;
  if (!isTestFile || !testName.test(own) || own === 'TestMain') return { name, test: null };
  // A testify suite's methods run as subtests of the test that starts the suite.
  const starter = starters.get(owner ?? '');
  const titles = owner === undefined ? [own] : [starter ?? owner, own];
  const patterns = owner === undefined || starter ? titles : [anyText, own];
  return { name, test: { titles, patterns, isSuite: false, range: rangeOf(node), nameRange: rangeOf(nameNode) } };
}

/** For each suite type, the test of this file that starts it; null when several do. */
function suiteStarters(root: Node): Map<string, string | null> {
  const starters = new Map<string, string | null>();
  if (!root.text.includes('suite.Run(')) return starters;
  for (const node of descendants(root, ['function_declaration'])) {
    for (const type of captures(node.text, /\bsuite\.Run\(\w+, (?:new\(|&)(\w+)/g)) {
      starters.set(type, starters.has(type) ? null : (field(node, 'name')?.text ?? null));
    }
  }
  return starters;
}

function isSubtest(values: readonly Node[]): boolean {
  const [title, body] = values;
  return values.length === 2 && (body?.type === 'func_literal' || !/^(?:t|b|ctx)$/.test(title?.text ?? ''));
}

/** Titles are spelled as `go test` spells them: space becomes `_`, `/` nests, and a repeat is numbered. */
function subtest(parent: DeclaredTest, call: Node, title: Node, namesakes: Map<string, number>): DeclaredTest {
  const literal = stringOf(title)?.replace(/\s/g, '_');
  const key = [...parent.titles, literal].join('/');
  const earlier = namesakes.get(key) ?? 0;
  namesakes.set(key, earlier + 1);
  const own =
    literal === undefined
      ? null
      : (earlier === 0 ? literal : `${literal}#${String(earlier).padStart(2, '0')}`).split('/');
  return {
    titles: [...parent.titles, ...(own ?? [excerpt(title.text)])],
    patterns: [...parent.patterns, ...(own ?? [anyText])],
    isSuite: false,
    range: rangeOf(call),
    nameRange: rangeOf(title),
  };
}

/** Readers and queries have a `Skip(2)` too, so the receiver must be recognisable as a test's handle. */
function skipsTest(
  call: Node,
  operand: Node | null,
  values: readonly Node[],
  root: Node,
  isTestFile: boolean,
): boolean {
  if (call.parent?.type !== 'expression_statement' || values[0]?.type === 'int_literal') return false;
  // Ginkgo's `Skip("why")` is imported with a dot.
  if (operand === null || operand.text === 'ginkgo')
    return importsOf(root).some(({ text }) => text.includes('/ginkgo'));
  const parameter = ancestors(call)
    .flatMap((outer) => childrenOf(field(outer, 'parameters')))
    .find((declared) => declared.childrenForFieldName('name').some((name) => name?.text === operand.text));
  if (parameter)
    return /\b(?:T|B|F|TB|C|TestingTB?|[sS]kipper|testingTB?)$|\bSkip/.test(field(parameter, 'type')?.text ?? '');
  const isUsualName = /(?:^|\.)(?:t|tb|T|TB|T\(\)|GinkgoT\(\))$/.test(operand.text);
  return isUsualName && (isTestFile || testingName(root) !== null);
}

/** The `if` statement or the case whose condition holds this call. */
function guardedBy(call: Node): Range | null {
  const inCondition = (outer: Node): boolean => {
    const condition = field(outer, outer.type === 'if_statement' ? 'condition' : 'value');
    return (
      /^(?:if_statement|expression_case)$/.test(outer.type) &&
      condition !== null &&
      contains(rangeOf(condition), rangeOf(call))
    );
  };
  const guard = ancestors(call).find(inCondition);
  return guard ? rangeOf(field(guard, 'consequence') ?? guard) : null;
}

/** Only in a file with errors can an import lie below the top level, and searching a whole tree is slow. */
function importsOf(root: Node): Node[] {
  const holders = root.hasError ? [root] : childrenOf(root).filter(({ type }) => type === 'import_declaration');
  return holders.flatMap((holder) => descendants(holder, ['import_spec']));
}

function testingName(root: Node): string | null {
  const spec = importsOf(root).find((found) => stringOf(field(found, 'path')) === 'testing');
  return spec ? (field(spec, 'name')?.text ?? 'testing') : null;
}

function stringOf(node: Node | null | undefined): string | null {
  if (node?.type === 'raw_string_literal') return node.text.slice(1, -1);
  return node?.type === 'interpreted_string_literal' ? unescape(node.text.slice(1, -1)) : null;
}
