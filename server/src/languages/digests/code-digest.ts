// Digests of code that ignore layout, comments, quote style, semicolons and the names of local variables.
import { remembered } from '../../base/collections';
import { stableHash } from '../../base/hash';
import { isComment, namedChildren, nodesIn, type PlainNode } from '../plain-tree';

/** Left out of a digest, since the tree's structure carries the same information. */
const punctuation = /^[(){},;\n"'`]$/;
/** With a single child, these nodes are equivalent to that child. Formatters add and remove them. */
const wrappers =
  /^(?:parenthesized_(?:expression|type)|formal_parameters|required_parameter|expression_statement|(?:statement_)?block|statement_list)$/;
const sameAs: Readonly<Record<string, string>> = { expression_list: 'tuple', pattern_list: 'tuple_pattern' };

/** `{ total }` is digested as `{ total: total }`, since renaming the local expands the shorthand. */
const shorthands: Readonly<Record<string, string>> = {
  shorthand_property_identifier: 'pair',
  shorthand_property_identifier_pattern: 'pair_pattern',
  shorthand_field_initializer: 'field_initializer',
};

/** For each kind of node that declares names, the field that holds them. `*` stands for all of its children. */
const declaring: Readonly<Record<string, string>> = {
  formal_parameters: '*',
  parameters: '*',
  lambda_parameters: '*',
  closure_parameters: '*',
  inferred_parameters: '*',
  as_pattern_target: '*',
  match_pattern: '*',
  arrow_function: 'parameter',
  catch_clause: 'parameter',
  lambda_expression: 'parameters',
  assignment: 'left',
  for_statement: 'left',
  for_in_statement: 'left',
  for_in_clause: 'left',
  short_var_declaration: 'left',
  range_clause: 'left',
  type_switch_statement: 'alias',
  let_declaration: 'pattern',
  let_condition: 'pattern',
  for_expression: 'pattern',
  variable_declarator: 'name',
  named_expression: 'name',
  parameter_declaration: 'name',
  variadic_parameter_declaration: 'name',
  var_spec: 'name',
  const_spec: 'name',
  enhanced_for_statement: 'name',
  catch_formal_parameter: 'name',
  resource: 'name',
};

/** The names of a function's parameters and local variables. */
export function localsOf(code: PlainNode, text: string): Set<string> {
  const declares = ({ field, type, parent }: PlainNode): boolean =>
    !/^(?:attribute|subscript|scoped_identifier|modifiers)$/.test(type) &&
    !/^(?:right|type|condition|decorator)$/.test(field ?? '') &&
    (field !== 'value' || parent?.type === 'pair_pattern');
  const [locals, shared] = [new Set<string>(), new Set<string>()];
  for (const node of nodesIn(code)) {
    const field = node.type === 'global_statement' ? '*' : declaring[node.type];
    if (field === undefined) continue;
    for (const child of node.children.filter((one) => field === '*' || one.field === field))
      for (const name of nodesIn(child, declares))
        if (/^(?:identifier|shorthand_\w+)$/.test(name.type) && declares(name))
          (node.type === 'global_statement' ? shared : locals).add(text.slice(name.start, name.end));
  }
  // In a pattern of Rust's, a name with a capital is a constant.
  return new Set([...locals].filter((name) => !shared.has(name) && !/^[A-Z]/.test(name)));
}

/** `leftOut` picks the node of the code's own name, so that renaming a function or a test keeps its digest. */
export function codeDigest(
  nodes: readonly PlainNode[],
  text: string,
  locals: ReadonlySet<string> = new Set(),
  leftOut?: (node: PlainNode) => boolean,
): string {
  const words: string[] = [];
  const numbers = new Map<string, number>();
  const nameOf = (name: string): string => {
    if (!locals.has(name)) return name;
    return `#${remembered(numbers, name, () => numbers.size)}`;
  };
  for (const open: (PlainNode | string)[] = nodes.toReversed(); open.length > 0; ) {
    const node = open.pop() as PlainNode | string;
    if (typeof node === 'string') words.push(node);
    else if (!isComment(node) && leftOut?.(node) !== true) {
      const parts = partsOf(node, text, nameOf);
      for (let at = parts.length; at-- > 0; ) open.push(parts[at] as PlainNode | string);
    }
  }
  return stableHash(words.join('\0'));
}

export interface Leaf {
  readonly word: string;
  readonly start: number;
  /** It may be the name of a local. */
  readonly isName: boolean;
  readonly beginsStatement: boolean;
}

/** The words of a digest without the tree's shape, in order. A word after the end of a statement begins one too. */
export function leavesOf(root: PlainNode, text: string, isStatement: (node: PlainNode) => boolean): Leaf[] {
  const leaves: Leaf[] = [];
  let beginsStatement = true;
  for (const open: (PlainNode | Omit<Leaf, 'beginsStatement'> | null)[] = [root]; open.length > 0; ) {
    const node = open.pop();
    if (!node) beginsStatement = true;
    else if ('word' in node) {
      leaves.push({ ...node, beginsStatement });
      beginsStatement = false;
    } else if (!isComment(node)) {
      const all = partsOf(node, text, (name) => `\0${name}`);
      const hasShape = node.isNamed && all.length > 1 && all.at(-1) === '>' && /^<\w/.test(all[0] as string);
      const parts = (hasShape ? all.slice(1, -1) : all).map((part) =>
        typeof part === 'string'
          ? { word: part.replace(/^\0/, ''), start: node.start, isName: part[0] === '\0' }
          : part,
      );
      const edge = isStatement(node) ? [null] : [];
      for (const part of [...edge, ...parts, ...edge].reverse()) open.push(part);
    }
  }
  return leaves;
}

function partsOf(node: PlainNode, text: string, nameOf: (name: string) => string): readonly (PlainNode | string)[] {
  const { type, children, parent } = node;
  const code = (): string => text.slice(node.start, node.end);
  if (!node.isNamed) return punctuation.test(type) ? [] : [type];
  if (type === 'identifier') return [isMemberName(node) ? code() : nameOf(code())];
  if (Object.hasOwn(shorthands, type)) return [`<${shorthands[type]}`, code(), ':', nameOf(code()), '>'];
  if (type === 'shorthand_field_identifier') return [code(), ':', nameOf(code())];
  if (/^(?:template_)?string$|string_literal$/.test(type)) return stringParts(node, text);
  if (type === 'jsx_text') return code().split(/\s+/).filter(Boolean);
  if (type === 'empty_statement') return parent?.type === 'for_statement' ? [';'] : [];
  if (children.length === 0) return [/^\.?\d/.test(code()) ? code().toLowerCase() : code()];
  const named = namedChildren(node);
  const isDocstring = type === 'expression_statement' && named.length === 1 && named[0]?.type === 'string';
  if (isDocstring && /^\w?["']{3}/.test(code())) return [];
  const isWrapper = wrappers.test(type) && children.every((one) => one.isNamed || punctuation.test(one.type));
  if (isWrapper && named.length === 1) return named;
  // Only its field tells which part of Go's `for ;;` a child is.
  const inside = type === 'for_clause' ? named.flatMap((one) => [one.field ?? '', one]) : children;
  return [`<${sameAs[type] ?? type}`, ...inside, '>'];
}

/** Python and Java spell a member like a variable, and so does Go in `Fee{total: total}`. */
function isMemberName({ field, parent }: PlainNode): boolean {
  const literal = parent?.field === 'key' && parent.type === 'literal_element' ? parent.parent?.parent?.parent : null;
  return (
    (literal?.type === 'composite_literal' && literal.children[0]?.type !== 'map_type') ||
    field === 'attribute' ||
    field === 'field' ||
    (field === 'name' && /^(?:keyword_argument|method_invocation)$/.test(parent?.type ?? ''))
  );
}

function stringParts(node: PlainNode, text: string): (PlainNode | string)[] {
  const code = text.slice(node.start, node.end);
  const [opening = '', prefix = '', quote = ''] = /^([a-zA-Z#]*)("""|'''|["'`])/.exec(code) ?? [];
  const plain = (from: number, to: number): string =>
    text
      .slice(from, to)
      .replace(/\\(["'\\])/g, (whole, sign: string) => (sign === '\\' ? whole : sign))
      .replaceAll('\r\n', '\n');
  const parts: (PlainNode | string)[] = [];
  let from = node.start + opening.length;
  for (const inner of node.children.filter(({ type }) => /^(?:interpolation|template_substitution)$/.test(type))) {
    parts.push(plain(from, inner.start), inner);
    from = inner.end;
  }
  parts.push(plain(from, node.end - quote.length));
  // In JavaScript, such a key means the same without its quotes.
  const isPlainKey = node.field === 'key' && node.parent?.parent?.type === 'object' && /^.[a-z_]\w*.$/i.test(code);
  return isPlainKey ? parts : [`"${prefix.toLowerCase()}`, ...parts];
}
