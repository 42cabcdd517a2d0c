// Our own mutants: few, and each worth a test.
import { groupBy } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { familyOf } from '../../languages/code';
import { namedChildren, nodesIn, partOf, type PlainNode } from '../../languages/plain-tree';
import type { MutantSite } from '../../model/facts';
import type { Mutant } from '../../model/finding';
import type { FileVersion } from '../../model/results';
import { Worth } from './not-worth-testing';
import { type Spelling, spellings, type TextOf } from './spellings';

/**
 * Each kind of mutant, with the number of the set that introduced it. When a statement has too many mutants, earlier
 * kinds win.
 */
const kinds = {
  Boundary: 1,
  Logical: 1,
  DroppedCondition: 1,
  Comparison: 1,
  Arithmetic: 1,
  DroppedCall: 1,
  EmptiedFunction: 1,
} as const;
type Kind = keyof typeof kinds;

export interface OwnMutant extends MutantSite {
  readonly mutator: Kind;
}

const mostInStatement = 3;

const bothWays = (...pairs: [string, string][]): [string, string][] =>
  pairs.flatMap(([a, b]) => [
    [a, b],
    [b, a],
  ]);
const swaps: readonly (readonly [Kind, ReadonlyMap<string, string>])[] = [
  ['Boundary', new Map(bothWays(['<', '<='], ['>', '>=']))],
  ['Logical', new Map(bothWays(['&&', '||'], ['and', 'or']))],
  [
    'Comparison',
    new Map(bothWays(['<', '>='], ['>', '<='], ['==', '!='], ['===', '!=='], ['is', 'is not'], ['in', 'not in'])),
  ],
  ['Arithmetic', new Map([...bothWays(['+', '-'], ['*', '/'], ['+=', '-='], ['*=', '/=']), ['%', '*'], ['//', '*']])],
];

/** In the order of the source. Code outside functions has none. */
export function ownMutants(version: FileVersion, root: PlainNode, set: number): OwnMutant[] {
  const spelling = spellings[familyOf(version.file) ?? ''];
  if (spelling === undefined) return [];
  const maker = new Maker(version, spelling);
  const found = nodesIn(root, (node) => !maker.worth.isQuiet(node)).flatMap((node) =>
    maker.mutantsAt(node).map((mutant) => ({ mutant, statement: statementOf(node) })),
  );
  const order = Object.keys(kinds);
  return [...groupBy(found, ({ statement }) => statement).values()]
    .flatMap((own) => {
      const all = own.map(({ mutant }) => mutant).filter(({ mutator }) => kinds[mutator] <= set);
      // One of each kind comes before a second of any.
      const rank = (one: OwnMutant): number =>
        all.filter(({ mutator }) => mutator === one.mutator).indexOf(one) * order.length + order.indexOf(one.mutator);
      return all.toSorted((a, b) => rank(a) - rank(b)).slice(0, mostInStatement);
    })
    .sort((a, b) => a.range.start - b.range.start);
}

/** The text to put in a mutant's range. It means what the replacement says, and still compiles. */
export function compilableCode({ file, mutator, range, replacement }: Mutant, text: SourceText): string {
  const { compilable } = spellings[familyOf(file ?? '') ?? ''] ?? {};
  const [original, plain] = [text.slice(range as Range), replacement ?? ''];
  if (mutator === 'DroppedCall' && plain === '') return compilable?.call(original) ?? plain;
  if (mutator === 'DroppedCondition') return compilable?.condition?.(original, plain) ?? plain;
  if (mutator === 'EmptiedFunction') return compilable?.body?.(original, plain) ?? plain;
  return plain;
}

function statementOf(node: PlainNode): PlainNode {
  const { type, parent } = node;
  const isOne = /(?:statement|declaration|definition|_item|_case|elif_clause|if_expression|match_arm)$/.test(type);
  return isOne || parent === null || parent.type === 'block' ? node : statementOf(parent);
}

class Maker {
  readonly worth: Worth;
  private readonly textOf: TextOf;

  constructor(
    private readonly version: FileVersion,
    private readonly spelling: Spelling,
  ) {
    this.textOf = (node) => (node === undefined ? '' : version.text.slice(node));
    this.worth = new Worth(spelling, this.textOf);
  }

  mutantsAt(node: PlainNode): OwnMutant[] {
    const { type } = node;
    const { functions, binary, conditional, call } = this.spelling;
    if (!node.isNamed) return [];
    const found = [
      ...(functions.test(type) ? this.emptied(node) : []),
      ...(binary.test(type) ? this.swapped(node) : []),
      ...(conditional.test(type) ? this.droppedCondition(node) : []),
      ...(/^(?:assignment|expression)_statement$/.test(type) ? this.droppedCall(node) : []),
      ...(call.test(type) ? this.droppedStep(node) : []),
      ...this.alwaysTrue(node),
    ];
    if (found.length === 0 || this.worth.isQuiet(node)) return [];
    return functions.test(type) || this.functionAround(node) !== null ? found : [];
  }
  private swapped(node: PlainNode): OwnMutant[] {
    const operands = namedChildren(node);
    const { text } = this.version.text;
    return node.children.flatMap((operator) => {
      const [left, right] = [
        operands.findLast(({ end }) => end <= operator.start),
        operands.find(({ start }) => start >= operator.end),
      ];
      if (operator.isNamed || left === undefined || right === undefined || this.worth.isRoutine(node)) return [];
      return swaps.flatMap(([mutator, table]) => {
        const other = table.get(operator.type);
        if (other === undefined || (other === 'not in' && this.spelling !== spellings.python)) return [];
        if (mutator === 'Boundary' && this.worth.isClamp(node, left, right)) return [];
        if (mutator === 'Arithmetic' && this.worth.isNoArithmetic(node)) return [];
        // `a+-b` must not turn into `a--b`, nor `a/*p` into a comment.
        const gap = /[-+*/]/.test(text[operator.end] ?? '') ? ' ' : '';
        const replacement = text.slice(node.start, operator.start) + other + gap + text.slice(operator.end, node.end);
        return mutant(mutator, node, replacement);
      });
    });
  }

  /**
   * Makes the condition constant: `false` for a guard clause or a conditional with another branch, otherwise `true`.
   */
  private droppedCondition(node: PlainNode): OwnMutant[] {
    const whole = partOf(node, 'condition') ?? namedChildren(node)[1];
    const condition = whole?.type === 'parenthesized_expression' ? namedChildren(whole)[0] : whole;
    if (condition === undefined || this.worth.isRoutine(condition)) return [];
    // The rest of the code may use a name that the condition binds.
    const binds = ({ type, children }: PlainNode): boolean =>
      /^(?:let_condition|named_expression|assignment_expression|true|false)$/.test(type) ||
      (type === 'instanceof_expression' && children.length > 3);
    if (nodesIn(condition).some(binds)) return [];
    const last = this.statementsOf(partOf(node, 'consequence')).at(-1);
    const leaves = /^(?:return|throw|raise|continue|break|goto|panic|bail)\b/.test(this.textOf(last));
    const hasOther = node.type.endsWith('clause') || partOf(node, 'alternative') !== undefined || last === undefined;
    return [mutant('DroppedCondition', condition, this.spelling.truth[leaves || hasOther ? 0 : 1])];
  }

  /** Replaces a returned boolean with `true`. Tests without a negative case might kill every other mutant of it. */
  private alwaysTrue(node: PlainNode): OwnMutant[] {
    const { parent } = node;
    const isAlone = parent?.type === 'expression_list' && parent.children.length === 1;
    const holder = isAlone ? parent.parent : parent;
    const isLast = holder?.parent?.type === 'function_item' && namedChildren(holder).at(-1) === node;
    const isReturned =
      holder?.type.startsWith('return_') === true ||
      (holder?.type === 'arrow_function' && node.field === 'body' && this.isNamed(holder)) ||
      (isLast && holder.type === 'block');
    if (!isReturned || /block$|_list$|_statement$|comment$|^(?:true|false|if_|match_|return_)/.test(node.type))
      return [];
    // A Boundary mutant already needs a test on each side of the comparison.
    if (
      nodesIn(node).some(
        ({ type: own, parent: outer }) => /^[<>]=?$/.test(own) && this.spelling.binary.test(outer?.type ?? ''),
      )
    )
      return [];
    const around = this.functionAround(node);
    const declared = ['return_type', 'result', 'type'].map((field) => this.textOf(partOf(around, field))).join('');
    const isAnswer = (one: PlainNode): boolean =>
      one.children.some(({ type }) => /^(?:[=!]==?|!|not|is|is not|in|not in|instanceof)$/.test(type)) &&
      /^(?:binary_expression|unary_expression|\w+_operator|instanceof_expression)$/.test(one.type);
    const isChain = node.children.some(({ type }) => /^(?:&&|\|\||and|or)$/.test(type));
    const answers =
      /^:? ?bool(?:ean)?$/.test(declared) || isAnswer(isChain ? (namedChildren(node).at(-1) ?? node) : node);
    return answers ? [mutant('DroppedCondition', node, this.spelling.truth[1])] : [];
  }

  /** One step of a chain is left out, as in `text.trim().split()`. */
  private droppedStep(call: PlainNode): OwnMutant[] {
    const callee = partOf(call, 'function') ?? call;
    const receiver = partOf(callee, 'object');
    const name = this.textOf(partOf(callee, 'property') ?? partOf(callee, 'attribute') ?? partOf(callee, 'name'));
    if (receiver === undefined || this.spelling.refining?.test(name) !== true) return [];
    // The receiver is a class or a module, not a value that could replace the call's result.
    if (/^(?:[A-Z_]\w*|os|str|super)$/.test(this.textOf(receiver))) return [];
    const statement = statementOf(call);
    const isDropped = statement.type === 'expression_statement' && this.droppedCall(statement).length > 0;
    const isWhole = isDropped && /^(?:expression_statement|assignment)/.test(call.parent?.type ?? '');
    return isWhole ? [] : [mutant('DroppedCall', call, this.textOf(receiver))];
  }

  private droppedCall(statement: PlainNode): OwnMutant[] {
    let [call] = statement.type === 'expression_statement' ? namedChildren(statement) : [statement];
    if (call?.type.startsWith('assignment') === true) call = this.updateIn(call);
    while (call !== undefined && /^(?:await|try)(?:_expression)?$/.test(call.type)) [call] = namedChildren(call);
    if (call === undefined || !this.spelling.call.test(call.type) || this.worth.isHousekeeping(call)) return [];
    // Dropping a function's only statement would repeat its EmptiedFunction mutant.
    const around = this.functionAround(statement);
    const [only, second] = this.statementsOf(partOf(around, 'body'));
    const isAll = around !== null && only === statement && second === undefined && this.emptied(around).length > 0;
    return isAll ? [] : [mutant('DroppedCall', statement, '')];
  }

  /**
   * The call in an update such as `text = text.trim()`. Dropping the statement leaves the variable with the right type.
   */
  private updateIn(assignment: PlainNode): PlainNode | undefined {
    const [left, right] = [partOf(assignment, 'left'), partOf(assignment, 'right')];
    const isPlain = assignment.children.some(({ type }) => type === '=');
    const call = right?.type === 'expression_list' && right.children.length === 1 ? right.children[0] : right;
    const name = this.textOf(left);
    const uses = (one: PlainNode): boolean =>
      !/^(?:property|attribute|field|name)$/.test(one.field ?? '') && this.textOf(one) === name;
    return isPlain && call !== undefined && nodesIn(call).some(uses) ? call : undefined;
  }

  private emptied(declaration: PlainNode): OwnMutant[] {
    const body = partOf(declaration, 'body');
    const statements = this.statementsOf(body);
    const replacement = this.isNamed(declaration) ? this.spelling.emptied(declaration, this.textOf) : null;
    if (body === undefined || replacement === null) return [];
    const bare = (code: string): string => code.replace(/\breturn\b|\b(?:None|undefined|pass)\b|\.\.\.|[\s{};]/g, '');
    const isIdle = (one: PlainNode): boolean =>
      this.worth.onlyLogs(one) ||
      [bare(replacement), ''].includes(bare(this.textOf(one))) ||
      /^(?:raise NotImplemented|throw new Unsupported|(?:todo|unimplemented)!)/.test(this.textOf(one));
    if (statements.every(isIdle)) return [];
    // A docstring stays, since its examples are tests.
    const start = this.spelling === spellings.python ? (statements[0] as PlainNode).start : body.start;
    const end = this.spelling === spellings.python ? (statements.at(-1) as PlainNode).end : body.end;
    return [mutant('EmptiedFunction', { start, end }, replacement)];
  }

  /** A block's statements, without a docstring. A node that is not a block counts as one statement. */
  private statementsOf(body: PlainNode | undefined): PlainNode[] {
    if (body === undefined || !/block$|_list$|_body$/.test(body.type)) return body === undefined ? [] : [body];
    const isText = (one: PlainNode): boolean =>
      one.type === 'expression_statement' && one.children[0]?.type === 'string';
    return namedChildren(body).flatMap((one) =>
      one.type === 'statement_list' ? namedChildren(one) : isText(one) ? [] : one,
    );
  }

  private functionAround({ parent }: PlainNode): PlainNode | null {
    return parent === null || this.spelling.functions.test(parent.type) ? parent : this.functionAround(parent);
  }

  /** Whether it is one of the file's own functions, and no callback. */
  private isNamed(declaration: PlainNode): boolean {
    const holds = ({ start, end, isFunction }: FileVersion['units'][number]): boolean =>
      isFunction && start <= declaration.start && declaration.end <= end;
    return this.functionAround(declaration) === null && this.version.units.some(holds);
  }
}

function mutant(mutator: Kind, { start, end }: Range, replacement: string): OwnMutant {
  return { mutator, range: { start, end }, replacement };
}
