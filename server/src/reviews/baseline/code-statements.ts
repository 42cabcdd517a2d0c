import { countUpTo, remembered } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { leavesOf, localsOf } from '../../languages/digests/code-digest';
import { nodesAround, type PlainNode } from '../../languages/plain-tree';
import type { Syntax } from '../../languages/syntax';
import { type CodeWord, outlastsFormatting, sharedEnds, withDoubleQuotes, wordsIn } from '../../languages/code-words';
import type { Mutant } from '../../model/finding';
import type { Unit } from '../../model/results';
import { type CodeSection, HashedCode, hashOfText, mixed, seed, type Stretch } from './code';

const known = new WeakMap<SourceText, Promise<CodeStatements | null>>();
const distinctiveWords = 8;

/**
 * Code as normalised statements, with a section for each function. Layout, comments, brackets, quotes, semicolons,
 * commas and the names of locals do not affect the hashes.
 */
export class CodeStatements extends HashedCode {
  /** Where each word starts, and the number of each statement's first word. */
  private readonly wordStarts: number[] = [];
  private readonly firstWords: number[] = [];
  private readonly locals = new Map<Unit | undefined, ReadonlySet<string>>();

  /** Null for a language without a grammar. */
  static of(file: string, text: SourceText, syntax: Syntax): Promise<CodeStatements | null> {
    return remembered(known, text, async () => {
      const root = await syntax.plainTree(file, text);
      const functions = root && (await syntax.digests(file, text)).units.filter(({ isFunction }) => isFunction);
      return root && functions && new CodeStatements(file, text, root, functions);
    });
  }

  private constructor(
    private readonly file: string,
    private readonly source: SourceText,
    root: PlainNode,
    private readonly functions: readonly Unit[],
  ) {
    super();
    const { text } = source;
    for (const unit of functions) this.locals.set(unit, localsOf(nodesAround(root, unit)[0] ?? root, text));
    const numbers = new Map<string, number>();
    let [unit, ownName]: [Unit | undefined, string | undefined] = [undefined, undefined];
    for (const { word, start, isName, beginsStatement } of leavesOf(root, text, isStatement)) {
      const around: Unit | undefined = unit !== undefined && start < unit.end ? unit : this.functionAt(start);
      if (around !== unit) {
        this.sections.push({ name: around?.name ?? '', first: this.hashes.length, end: 0 });
        ownName = around?.name.replace(/.*[.:]/, '');
      }
      if (around !== unit || beginsStatement) {
        numbers.clear();
        this.hashes.push(seed);
        this.starts.push(start);
        this.firstWords.push(this.wordStarts.length);
      }
      unit = around;
      this.wordStarts.push(start);
      const isOwnName = word === ownName && this.sections.at(-1)?.first === this.hashes.length - 1;
      const numbered = (name: string): string =>
        this.locals.get(unit)?.has(name) ? `#${remembered(numbers, name, () => numbers.size)}` : name;
      // Rust's `format!("{total}")` names a local inside a string.
      const plain = isName ? numbered(word) : word.replace(/(?<=\{)\w+(?=[}:])/g, numbered);
      this.hashes.push(mixed(this.hashes.pop() as number, hashOfText(isOwnName ? '' : asNumber(plain))));
    }
    if (this.hashes.length === 0) this.hashes.push(seed);
    this.endSections();
  }

  stretchOf(mutant: Mutant, range: Range, others: readonly Mutant[]): Stretch {
    const { replacement, mutator, description } = mutant;
    if (replacement === null) {
      // Which statements share its line is a matter of layout, so it is named by its whole function.
      const sectionOf = ({ range: own }: Mutant): CodeSection => this.sectionOf(this.lineAt((own?.end ?? 1) - 1));
      const turn = this.turnOf(mutant, others, (one) => sectionOf(one).first);
      const { first, end } = sectionOf(mutant);
      return { line: first, last: end - 1, change: mixed(hashOfText(`${mutator} ${description}`), turn) };
    }
    if (mutator === 'EmptiedFunction') {
      // Whatever the body says, the mutant leaves none of it.
      const { first } = this.sectionOf(this.lineAt(range.start));
      return { line: first, last: first, change: hashOfText(mutator) };
    }
    // One tool replaces `a > b` and another only its `>`, so only the words that differ count.
    const [before, after] = [this.wordsIn(this.source.slice(range)), this.wordsIn(replacement)];
    const { head, tail } = sharedEnds(before, after);
    const [from, to] = [before[head] ?? before.at(-1), before.at(-1 - tail) ?? before[0]];
    const [first, last] = [from?.start, to?.start].map((at = 0) => countUpTo(this.wordStarts, range.start + at) - 1);
    const line = this.lineAt(this.wordStarts[first ?? 0] ?? 0);
    const locals = this.locals.get(this.functionAt(range.start));
    const added = after.slice(head, after.length - tail).map(({ text }) => (locals?.has(text) ? '#' : text));
    const places = [first, last].map((word = 0) => word - (this.firstWords[line] ?? 0));
    return {
      line,
      last: Math.max(this.lineAt(this.wordStarts[last ?? 0] ?? 0), line),
      change: places.reduce(mixed, hashOfText(added.join(' '))),
    };
  }

  isDistinctive(line: number): boolean {
    return (this.firstWords[line + 1] ?? this.wordStarts.length) - (this.firstWords[line] ?? 0) >= distinctiveWords;
  }

  private functionAt(offset: number): Unit | undefined {
    return this.functions.find(({ start, end }) => start <= offset && offset < end);
  }

  private wordsIn(code: string): CodeWord[] {
    return wordsIn(this.file, code).filter(outlastsFormatting).map(withDoubleQuotes);
  }
}

/** A body counts with or without its braces, which formatters add and remove. */
function isStatement({ type, field, parent, isNamed }: PlainNode): boolean {
  return (
    isNamed &&
    (/(?:_statement|_definition|_item|_arm|_case)$|(?<!parameter)_declaration$/.test(type) ||
      /^(?:body|consequence|alternative)$/.test(field ?? '') ||
      (field === 'value' && parent?.type === 'match_arm') ||
      /^(?:block|statement_block|statement_list)$/.test(parent?.type ?? ''))
  );
}

/** Formatters write `.50` as `0.5`. */
function asNumber(word: string): string {
  return /^\d*\.\d*(?<=\d\.?)$/.test(word) ? `${Number(word)}.` : word;
}
