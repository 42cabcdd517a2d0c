// What decides whether a skip construct takes effect, as far as its own file shows. The grammars name their nodes so
// much alike that one set of rules serves them all.
import type { Node } from '@vscode/tree-sitter-wasm';
import { remembered } from '../base/collections';
import type { Range, SourceText } from '../base/source-text';
import type { ScopedConstruct } from './language';
import { ancestors, childrenOf, contains, descendants, field, rangeOf } from './nodes';

export interface Condition {
  readonly own: Range;
  /** Source text of the branches around it and the definitions that they use, and which side of each branch it is on. */
  readonly parts: readonly string[];
}

/** A block or a loop around a construct. In a local scope, only earlier definitions are visible. */
interface NameScope {
  readonly scope: Node;
  readonly isLocal: boolean;
}

interface PrecedingStatement {
  readonly statement: Node;
  readonly end: number;
  mayLeave?: boolean;
}

const loop = /^(?:enhanced_)?for_(?!clause)/;
const branch =
  /^(?:if|elif|else|try|catch|except|while|do|match|select|case)_|switch|_case$|^(?:ternary|conditional|binary)_expression$|^boolean_operator$/;
const body = /block$|^statement_list$|_statement$|_declaration$/;
const laterBranch = /^(?:else|elif|except|catch|finally)/;
const statements = /block$|^(?:statement_list|module|program|source_file|class_body|declaration_list)$/;
const exits = ['return_statement', 'continue_statement', 'break_statement', 'return_expression'];
const definesName =
  /^(?:function|method)_(?:definition|declaration|item)$|^(?:const|static)_item$|^variable_declarator$/;
const assigns = /assignment|^short_var_declaration$|^range_clause$|^let_declaration$/;
const holdsDefinitions =
  /^(?:expression|export|if|try|with)_statement$|_declaration$|_clause$|block$|^(?:statement_list|decorated_definition|var_spec_list)$/;

/** Reads the conditions of the constructs in one tree. */
export class Conditions {
  /** Every name whose definition has been looked for. */
  readonly namesSought = new Set<string>();
  // Every access to a node is a call into WebAssembly, so results that constructs share are cached by node id.
  private readonly defined = new Map<number, Map<string, Node[]>>();
  private readonly leaving = new Map<number, PrecedingStatement[]>();
  private readonly used = new Map<number, string[]>();

  constructor(private readonly root: Node) {}

  of(construct: ScopedConstruct): Condition {
    const { range, pattern } = construct;
    const smallest = this.root.descendantForIndex(range.start, range.end) ?? this.root;
    // Within a macro, a construct is only some tokens of a larger node.
    const isNode = smallest.startIndex === range.start && smallest.endIndex === range.end;
    const node = isNode ? withArguments(smallest, construct) : smallest;
    const parts: string[] = [];
    // The only argument of these two is a reason, which is no part of the condition.
    const deciding = pattern === 't.Skip' || pattern === 'print-skip' || !isNode ? [] : [node];
    let inner = node;
    const around = ancestors(node).map((outer) => ({ outer, type: outer.type }));
    for (const { outer, type } of around) {
      const isLoop = loop.test(type);
      if (isLoop || branch.test(type)) {
        const head = headOf(outer, inner);
        parts.push(type, fieldOf(outer, inner), ...head.map(({ text }) => text));
        if (!isLoop) deciding.push(...head);
      }
      if (statements.test(type)) {
        const early = this.exitsBefore(outer, inner);
        parts.push(...early.map(({ text }) => text));
        deciding.push(...early);
      }
      inner = outer;
    }
    const scopes = around.flatMap(({ outer, type }, index) => {
      const above = around[index + 1]?.type;
      const isLocal = above !== undefined && !/class|^declaration_list$/.test(`${type} ${above}`);
      return statements.test(type) || loop.test(type) ? { scope: outer, isLocal } : [];
    });
    return {
      own: isNode ? rangeOf(node) : range,
      parts: [...parts, ...this.definitionsUsedBy(deciding, node, scopes).map(({ text }) => text)],
    };
  }

  private exitsBefore(block: Node, place: Node): Node[] {
    return remembered(this.leaving, block.id, (): PrecedingStatement[] =>
      childrenOf(block).map((statement) => ({ statement, end: statement.endIndex })),
    )
      .filter((one) => one.end <= place.startIndex && (one.mayLeave ??= mayLeave(one.statement)))
      .map(({ statement }) => statement);
  }

  private namesUsedBy(node: Node): string[] {
    return remembered(this.used, node.id, () => namesIn(node));
  }

  /** The definitions visible from `place` that these nodes use, directly or indirectly, in source order. */
  private definitionsUsedBy(nodes: readonly Node[], place: Node, scopes: readonly NameScope[]): Node[] {
    const names = new Set(nodes.flatMap((node) => this.namesUsedBy(node)));
    const found = new Map<number, Node>();
    // Iterating over a `Set` also visits the names added during the loop.
    for (const name of names) {
      this.namesSought.add(name);
      for (const { scope, isLocal } of scopes) {
        for (const definition of this.definitionsIn(scope).get(name) ?? []) {
          if (found.has(definition.id)) continue;
          const isOutOfSight =
            contains(rangeOf(definition), rangeOf(place)) || (isLocal && definition.startIndex > place.startIndex);
          if (isOutOfSight) continue;
          found.set(definition.id, definition);
          for (const used of this.namesUsedBy(definition)) names.add(used);
        }
      }
    }
    return [...found.values()].sort((a, b) => a.startIndex - b.startIndex);
  }

  /** A loop's head defines its variables. In a list of statements, each is the definition of the names that it sets. */
  private definitionsIn(scope: Node): Map<string, Node[]> {
    return remembered(this.defined, scope.id, () => {
      const byName = new Map<string, Node[]>();
      const define = (names: readonly string[], nodes: readonly Node[]): void => {
        for (const name of names) byName.set(name, [...(byName.get(name) ?? []), ...nodes]);
      };
      if (loop.test(scope.type)) {
        const head = headOf(scope, null);
        define(head[0] === undefined ? [] : namesIn(field(head[0], 'left') ?? field(scope, 'name') ?? head[0]), head);
      } else {
        for (const statement of childrenOf(scope)) define(namesSetBy(statement), [statement]);
      }
      return byName;
    });
  }
}

/** For a language without a grammar: the construct's line, and the less indented lines that lead to it. */
export function conditionByIndent({ range }: ScopedConstruct, text: SourceText): Condition {
  const indentOf = (line: number): number => text.trimmedLine(line).start - text.lineStart(line);
  const own = text.lineAt(range.start);
  const parts = [text.lineText(own)];
  for (let line = own - 1, depth = indentOf(own); line > 0 && depth > 0; line--) {
    const code = text.lineText(line).trim();
    if (code === '' || code.startsWith('#') || indentOf(line) >= depth) continue;
    parts.push(code);
    depth = indentOf(line) + (/^(?:else|elif|then)\b/.test(code) ? 1 : 0);
  }
  return { own: range, parts };
}

/** In `it.skipIf(slow)('adds', …)` the construct's range is `it.skipIf`. This widens it to include `(slow)`. */
function withArguments(node: Node, { scope }: ScopedConstruct): Node {
  const { parent } = node;
  const isCallee = parent?.type === 'call_expression' && parent.startIndex === node.startIndex;
  return isCallee && parent.endIndex < scope.end && !/\.(?:each|for)$/.test(node.text) ? parent : node;
}

/**
 * The condition of a branch or the header of a loop, without its body. For an exception handler, it is the `try` block.
 */
function headOf(node: Node, inner: Node | null): Node[] {
  return childrenOf(node).flatMap((child) => {
    const role = fieldOf(node, child);
    if (role === 'condition' || role === 'initializer') return child;
    const isEarlier = inner === null || child.endIndex <= inner.startIndex;
    if (child.id === inner?.id || (!isEarlier && laterBranch.test(child.type))) return [];
    if (body.test(child.type)) return node.type.startsWith('try') && role === 'body' && isEarlier ? child : [];
    return /_(?:clause|case|arm|body|group|rule)$/.test(child.type) && branch.test(child.type)
      ? headOf(child, null)
      : child;
  });
}

function fieldOf(parent: Node, child: Node): string {
  return parent.fieldNameForChild(parent.children.findIndex((one) => one?.id === child.id)) ?? '';
}

function mayLeave(statement: Node): boolean {
  const { type } = statement.type === 'expression_statement' ? (statement.firstNamedChild ?? statement) : statement;
  return branch.test(type) && descendants(statement, exits).length > 0;
}

function namesIn(node: Node): string[] {
  return descendants(node, ['identifier', 'shorthand_property_identifier']).map(({ text }) => text);
}

function namesSetBy(node: Node): string[] {
  const { type } = node;
  if (definesName.test(type) || type.endsWith('_spec'))
    return node.childrenForFieldName('name').flatMap((name) => (name?.type === 'identifier' ? name.text : []));
  if (assigns.test(type)) {
    const left = field(node, 'left') ?? field(node, 'pattern');
    return left === null ? [] : namesIn(left);
  }
  return holdsDefinitions.test(type) && !type.startsWith('class') ? childrenOf(node).flatMap(namesSetBy) : [];
}
