// The places where a change cannot matter, or where no test should care.
import { namedChildren, partOf, type PlainNode } from '../../languages/plain-tree';
import type { Spelling, TextOf } from './spellings';

const logging =
  /^(?:[\w$]+\.)*_*(?:console|s?log|k?log(?:ger|ging)|\w+_?logger|debug|warnings|System\.(?:out|err))\b|^(?:fmt\.F?[Pp]rint\w*|print(?:ln)?)\(|^(?:\w+::)?(?:e?println|trace|debug|info|warn|error|debug_assert\w*)!/i;
/** Their arguments are the text of a message, or a guess at a size or a time. */
const takesIncidentals =
  /(?:Error|Exception|Warning|Errorf|Wrapf?|errors\.New|^panic|\.expect|^make|[cC]apacity|reserve\w*|Grow|[sS]leep|StringBuilder|(?:Array|Hash)(?:List|Map|Set)(?:<.*>)?)$/;
/** No test can tell that one of these was left out, short of a race or a leak. */
const housekeeping =
  /(?:^|\.)(?:r?(?:un)?lock|close|release|dispose|drop|free|unref|reserve\w*|shrink_to_fit|grow|ensureCapacity|sleep|captureStackTrace|setPrototypeOf|freeze|super|panic)$/i;
const compileTime =
  /\bTYPE_CHECKING\b|\b__name__ ==|\bsys\.(?:version_info|platform)\b|\bcfg!|\bNODE_ENV\b|\bruntime\.GOOS\b/;

export class Worth {
  constructor(
    private readonly spelling: Spelling,
    private readonly textOf: TextOf,
  ) {}

  /** Nothing inside it is mutated. */
  isQuiet(node: PlainNode): boolean {
    const { type, parent } = node;
    if (type === 'ERROR' || this.spelling.quiet.test(type) || this.onlyLogs(node)) return true;
    if (node.field === 'arguments') return parent !== null && takesIncidentals.test(this.calleeOf(parent));
    if (this.spelling.conditional.test(type)) return compileTime.test(this.textOf(partOf(node, 'condition')));
    // Any hash that equal values share will do.
    return /^(?:hashCode|__hash__)$/.test(this.textOf(partOf(node, 'name'))) || this.isForTests(node);
  }

  /** A logging call, or an `if` or a block with nothing else in it. */
  onlyLogs(node: PlainNode): boolean {
    const { type } = node;
    if (this.spelling.call.test(type) || type === 'macro_invocation')
      return logging.test(this.textOf(node).slice(0, 200));
    const isChoice = /^if_(?:statement|expression)$/.test(type) && partOf(node, 'initializer') === undefined;
    if (!isChoice && !/block$|^(?:statement_list|expression_statement|else_clause)$/.test(type)) return false;
    const parts = namedChildren(node).filter(({ field }) => field !== 'condition');
    return parts.length > 0 && parts.every((part) => this.onlyLogs(part));
  }

  isHousekeeping(call: PlainNode): boolean {
    return housekeeping.test(this.calleeOf(call));
  }

  /** Boilerplate conditions: Go's `err != nil`, and the identity check that begins Java's `equals`. */
  isRoutine(condition: PlainNode): boolean {
    return /^(?:\w*[eE]rr != nil|this == \w+|\w+ == this)$/.test(this.textOf(condition));
  }

  /** Whether both outcomes of a comparison give the same value when its sides are equal, as in a clamp or `abs`. */
  isClamp(comparison: PlainNode, left: PlainNode, right: PlainNode): boolean {
    const bare = (node: PlainNode | undefined): string =>
      this.textOf(node).replace(/\breturn\b|\belse\b:?|[\s(){};]/g, '');
    let choice = comparison.parent;
    while (choice?.type === 'parenthesized_expression') choice = choice.parent;
    if (choice === null || !this.spelling.conditional.test(choice.type)) return false;
    const [a, b] = [bare(left), bare(right)];
    const [taken = '', other] = namedChildren(choice)
      .filter((part) => part.field !== 'initializer' && !(part.start <= comparison.start && comparison.end <= part.end))
      .map(bare);
    if ([`${a}=${b}`, `${b}=${a}`].includes(taken) || (b === '0' && [`${a}=-${a}`, `-${a}`].includes(taken)))
      return true;
    const statement = choice.parent?.type === 'expression_statement' ? choice.parent : choice;
    const after = namedChildren(statement.parent ?? undefined).filter(({ start }) => start >= statement.end);
    const rest = [other ?? '', bare(after.at(-1))];
    return (taken === a && rest.includes(b)) || (taken === b && rest.includes(a));
  }

  /** Whether this is concatenation, or a constant written as an expression, such as `60 * 1000`. */
  isNoArithmetic(node: PlainNode): boolean {
    const operands = (part: PlainNode): PlainNode[] =>
      this.spelling.binary.test(part.type) || part.type === 'parenthesized_expression'
        ? namedChildren(part).flatMap(operands)
        : [part];
    let top = node;
    while (
      top.parent !== null &&
      top.parent.type === node.type &&
      /^[-+*/%]/.test(this.textOf(partOf(top.parent, 'operator')))
    )
      top = top.parent;
    const isText = (part: PlainNode): boolean =>
      /string|^(?:list|tuple)$/.test(part.type) ||
      /^(?:time\.\w+$|(?:str|string|String)\(|fmt\.Sprint)|\.(?:toString|join|substring|repeat)\(/.test(
        this.textOf(part),
      );
    return (
      operands(top).some(isText) ||
      operands(node).every(({ type }) => /^number|integer|^float|^int_|decimal/.test(type))
    );
  }

  private calleeOf(call: PlainNode): string {
    const length = (partOf(call, 'arguments')?.start ?? call.end) - call.start;
    return this.textOf(call).slice(0, length).trim();
  }

  /** Whether a Rust item has a test or bench attribute. Rust keeps unit tests in the source file. */
  private isForTests({ type, parent, start }: PlainNode): boolean {
    if (!type.endsWith('_item') || type === 'attribute_item') return false;
    const before = namedChildren(parent ?? undefined).filter((one) => one.start < start);
    const attributes = before.slice(before.findLastIndex((one) => one.type !== 'attribute_item') + 1);
    return attributes.some((one) => /^#\[(?:cfg\((?:all\()?)?(?:\w+::)*(?:test|bench)\b/.test(this.textOf(one)));
  }
}
