import { relativeTo } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import type { SitedMutant } from '../tool';
import { plainText } from './pattern';

/** What cargo-mutants would call the mutant if it ran now. Null for a report that does not describe it. */
export function nameToday({ file, range, toolFolder, description }: SitedMutant, text: SourceText): string | null {
  return description === null ? null : `${relativeTo(toolFolder, file)}:${placeOf(text, range.start)}: ${description}`;
}

/** `line:column`, with the column in code points. */
export function placeOf(text: SourceText, offset: number): string {
  const line = text.lineAt(offset);
  return `${line}:${Array.from(text.text.slice(text.lineStart(line), offset)).length + 1}`;
}

/** The file and position that an `exclude_re` pattern starts with. */
export interface Pin {
  readonly path: string;
  /** The path is whole, and not just the end of one. */
  readonly anchored: boolean;
  readonly line: number;
  /** Null when any column will do. */
  readonly column: number | null;
  /** As much of the description as the pattern spells out, from its start. */
  readonly description: string;
  /** The pattern is `before`, the place, and `after`. */
  readonly before: string;
  readonly after: string;
}

export function readPin(pattern: string): Pin | null {
  const parts = /^(\^?)([^:]+\.rs):(\d+)(?::(\d+))?(?=:|$)/.exec(pattern);
  const [whole = '', anchor = '', written = '', line, column] = parts ?? [];
  const path = plainText(written);
  const after = pattern.slice(whole.length);
  // A pattern with an alternation (`|`) may also match mutants elsewhere, so it pins nothing.
  if (parts === null || path === null || after.replace(/\\./g, '').includes('|')) return null;
  const words = /^(?::\\d[+*]|:\[0-9\][+*])?: (.*?)\$?$/.exec(after)?.[1] ?? '';
  return {
    path,
    anchored: anchor === '^',
    line: Number(line),
    column: column === undefined ? null : Number(column),
    description: words.includes('.*') ? '' : (plainText(words) ?? ''),
    before: `${anchor}${written}:`,
    after,
  };
}
