import { remembered } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import { lex } from '../../languages/lexer';
import { idLexiconOf } from '../../languages/tokens';
import { nameDeclaredAt } from '../../locate/anchors';
import type { Mutant } from '../../model/finding';
import { HashedCode, hashOfText, mixed, seed, type Stretch, withText } from './code';

const known = new WeakMap<SourceText, Map<string, CodeLines>>();
const distinctiveLength = 24;

/**
 * Code as it is spelled: the lines that hold any, in sections from one declaration to the next. It needs no parser. A
 * declaration's own name is left out, so that renaming a function edits none of its lines.
 */
export class CodeLines extends HashedCode {
  static of(file: string, text: SourceText): CodeLines {
    const byFile = remembered(known, text, () => new Map<string, CodeLines>());
    return remembered(byFile, file, () => new CodeLines(file, text));
  }

  private constructor(
    private readonly file: string,
    private readonly source: SourceText,
  ) {
    super();
    const { text } = source;
    const { hashes, starts, sections } = this;
    let hash = 0;
    let declared: string | null = null;
    lex(idLexiconOf(file), text, 0, 0, (start, end, indent) => {
      if (indent >= 0) {
        if (starts.length > 0) hashes.push(hash);
        hash = seed;
        declared = nameDeclaredAt(text, text.lastIndexOf('\n', start) + 1);
        if (declared !== null) sections.push({ name: declared, first: starts.length, end: 0 });
        starts.push(start);
      }
      if (isName(declared, text, start, end)) declared = null;
      else hash = withText(hash, text, start, end);
    });
    // A text without code gets one empty line, since an outdated mutant may still lie in it.
    hashes.push(hash);
    this.endSections();
  }

  stretchOf(mutant: Mutant, range: Range, others: readonly Mutant[]): Stretch {
    const { replacement, mutator, description } = mutant;
    const line = this.lineAt(range.start);
    const parts =
      replacement === null
        ? [hashOfText(description ?? ''), this.turnOf(mutant, others, (one) => this.lineAt(one.range?.start ?? 0))]
        : [
            this.hashUpTo(line, range.start),
            hashOfCode(this.file, this.source.slice(range)),
            hashOfCode(this.file, replacement),
          ];
    return { line, last: Math.max(this.lineAt(range.end - 1), line), change: parts.reduce(mixed, hashOfText(mutator)) };
  }

  isDistinctive(line: number): boolean {
    const start = this.starts[line] ?? 0;
    return this.source.lineEnd(this.source.lineAt(start)) - start >= distinctiveLength;
  }

  /** A hash of the tokens from the start of a line up to an offset, which tells apart equal code within the line. */
  private hashUpTo(line: number, offset: number): number {
    const section = this.sectionOf(line);
    const snippet = this.source.text.slice(this.starts[line], offset);
    return hashOfCode(this.file, snippet, section.first === line ? section.name : null);
  }
}

/** Of a snippet's tokens, without the first that is `name`. */
function hashOfCode(file: string, snippet: string, name: string | null = null): number {
  let hash = seed;
  let leftOut = name;
  lex(idLexiconOf(file), snippet, 0, 0, (start, end) => {
    if (isName(leftOut, snippet, start, end)) leftOut = null;
    else hash = withText(hash, snippet, start, end);
  });
  return hash;
}

function isName(name: string | null, text: string, start: number, end: number): boolean {
  return name !== null && end - start === name.length && text.startsWith(name, start);
}
