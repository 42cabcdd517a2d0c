import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../../base/source-text';
import type { FunctionSite } from '../../model/outline';
import type { DeclaredTest, ScopedConstruct, Sites } from '../language';
import { ancestors, childrenOf, descendants, field, Nesting, rangeOf, unescape } from '../nodes';
import { featureGatesIn } from './features';

/** A module, an `impl` or a function that is open around the node being read. */
interface RustFrame {
  readonly kind: 'module' | 'type' | 'function' | 'test';
  readonly range: Range;
  readonly name: string;
  readonly titles: readonly string[];
  readonly isTestCode: boolean;
}

const testAttribute =
  /^#\s*\[\s*(?:(?:\w+::)*(?:\w*test|test_\w+|bench|quickcheck)\b|cfg_attr\(.*,\s*(?:\w+::)*\w*test\b)/s;
const printsSkip = /\bskipping\b|^\W*skip(?:ped)?\b|\w-SKIP component=|\btests? skipped\b|\bskipped\W*$/i;
const branches = /^(?:if_expression|match_arm|let_declaration|closure_expression)$/;

export function readSites(root: Node, file: string): Sites {
  const tests: DeclaredTest[] = [];
  const constructs: ScopedConstruct[] = [];
  const functions: FunctionSite[] = [];
  const frames = new Nesting<RustFrame>();
  const isTestFile = /(?:^|[/_-])(?:tests?|testing|testkit|testutils?|benches)[/._-]/.test(file);

  const declare = (item: AttributedItem, modules: readonly string[]): DeclaredTest | null => {
    const ignores = item.attributes.flatMap((attribute) => ignoreOf(attribute) ?? []);
    if (ignores.length === 0 && !item.attributes.some(({ text }) => testAttribute.test(text))) return null;
    const titles = [...modules, item.name.text];
    const test = { titles, patterns: titles, isSuite: false, range: item.range, nameRange: rangeOf(item.name) };
    tests.push(test);
    for (const ignore of ignores) constructs.push({ ...ignore, titles, scope: test.range, reach: 'within' });
    return test;
  };

  for (const node of descendants(root, ['mod_item', 'impl_item', 'trait_item', 'function_item', 'macro_invocation'])) {
    const open = frames.around(node);
    const outer = open.at(-1);
    const modules = open.filter(({ kind }) => kind === 'module').map(({ name }) => name);
    if (node.type === 'macro_invocation') {
      const frame = open.find(({ kind }) => kind === 'test') ?? open.findLast(({ kind }) => kind === 'function');
      const print = frame && printSkipOf(node, frame);
      if (print) constructs.push(print);
      else if (!frame) for (const item of itemsInMacro(node)) declare(item, modules);
      continue;
    }
    const nameNode = node.type === 'impl_item' ? typeName(field(node, 'type')) : field(node, 'name');
    if (nameNode === null) continue;
    const attributes = attributesOf(node);
    const range = { start: (attributes[0] ?? node).startIndex, end: node.endIndex };
    const name = nameNode.text;
    const isTestCode =
      (outer?.isTestCode ?? isTestFile) || attributes.some(({ text }) => /^#\[cfg\((?:\w+\()?test\b/.test(text));
    if (node.type === 'function_item') {
      functions.push({ name: outer?.kind === 'type' ? `${outer.name}.${name}` : name, range: rangeOf(node) });
      const written = attributes.map((one) => ({ text: one.text, range: rangeOf(one) }));
      const test = declare({ attributes: written, name: nameNode, range }, modules);
      frames.enter({ kind: test ? 'test' : 'function', range, name, titles: test?.titles ?? [name], isTestCode });
    } else {
      frames.enter({ kind: node.type === 'mod_item' ? 'module' : 'type', range, name, titles: [], isTestCode });
    }
  }
  constructs.push(...featureGatesIn(root, tests));
  return { tests, constructs: constructs.sort((a, b) => a.range.start - b.range.start), functions };
}

interface WrittenAttribute {
  readonly text: string;
  readonly range: Range;
}

interface AttributedItem {
  readonly attributes: readonly WrittenAttribute[];
  readonly name: Node;
  readonly range: Range;
}

function attributesOf(item: Node): Node[] {
  const attributes: Node[] = [];
  for (let at = item.previousNamedSibling; at !== null; at = at.previousNamedSibling) {
    if (at.type === 'attribute_item') attributes.unshift(at);
    else if (!at.type.endsWith('comment')) break;
  }
  return attributes;
}

/** Tests inside `proptest! { … }` and the like, which the grammar sees only as tokens. */
function itemsInMacro(macro: Node): AttributedItem[] {
  const tokens = (macro.lastNamedChild?.children ?? []).filter(
    (token): token is Node => token !== null && !token.isExtra,
  );
  const items: AttributedItem[] = [];
  let attributes: WrittenAttribute[] = [];
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    if (next === undefined) break;
    if (token.type === '#')
      attributes.push({ text: `#${next.text}`, range: { start: token.startIndex, end: next.endIndex } });
    if (token.type !== 'fn') continue;
    const body = tokens.find((later, at) => at > index && later.firstChild?.type === '{') ?? next;
    items.push({
      attributes,
      name: next,
      range: { start: attributes[0]?.range.start ?? token.startIndex, end: body.endIndex },
    });
    attributes = [];
  }
  return items;
}

const stringLiteral = /r(#*)"[^]*?"\1|"(?:[^"\\]|\\[^])*"/g;

function ignoreOf({ text, range }: WrittenAttribute): Omit<ScopedConstruct, 'titles' | 'scope' | 'reach'> | null {
  if (!text.includes('ignore')) return null;
  // String literals are replaced by their indexes, so that a feature called "ignore" is not taken for the attribute.
  const strings: string[] = [];
  const bare = text.replace(stringLiteral, (literal) => `"${strings.push(literal) - 1}"`).replace(/\/\/.*|\s+/g, '');
  const conditional = bare.startsWith('#[cfg_attr(');
  const found = (conditional ? /,ignore(?:="(\d+)")?[,)]/ : /^#\[ignore(?:="(\d+)")?\]/).exec(bare);
  if (found === null) return null;
  const literal = strings[Number(found[1])];
  const label = conditional ? '#[cfg_attr(…, ignore)]' : '#[ignore]';
  return { pattern: 'ignore', label, range, conditional, reason: literal === undefined ? null : valueOf(literal) };
}

function printSkipOf(macro: Node, frame: RustFrame): ScopedConstruct | null {
  const name = field(macro, 'macro')?.text ?? '';
  if (!/(?:^|::)e?print(?:ln)?$/.test(name)) return null;
  const literal = childrenOf(macro.lastNamedChild).find(({ type }) => type.endsWith('string_literal'));
  const message = literal === undefined ? '' : valueOf(literal.text);
  const isTest = frame.kind === 'test';
  // A program may well print that it is skipping something.
  if (!printsSkip.test(message) || !(isTest || frame.isTestCode || message.includes('-SKIP '))) return null;
  return {
    pattern: 'print-skip',
    label: `${name}!`,
    range: rangeOf(macro),
    conditional: !isTest || ancestors(macro, frame.range).some(({ type }) => branches.test(type)),
    reason: message.replace(/^.*-SKIP component=.* reason=/, '').trim(),
    titles: frame.titles,
    scope: frame.range,
    reach: isTest ? 'within' : 'callers',
  };
}

function valueOf(literal: string): string {
  const body = literal.slice(literal.indexOf('"') + 1, literal.lastIndexOf('"'));
  return literal.startsWith('r') ? body : unescape(body.replace(/\\\r?\n\s*/g, ''));
}

/** `Store` of `impl<T> Trait for &mut db::Store<T>`. */
function typeName(type: Node | null): Node | null {
  const inner = field(type, 'type') ?? field(type, 'name');
  return inner === null ? type : typeName(inner);
}
