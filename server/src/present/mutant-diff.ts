import type { SourceText } from '../base/source-text';
import type { Mutant } from '../model/finding';

/**
 * The lines that a mutant touches as `-` and `+` lines, without their common indent and with at most `limit` a side.
 * Null where the tool gives no replacement. An outdated mutant shows its old code alone, since its line has changed.
 */
export function mutantDiff(mutant: Mutant, text: SourceText | null, limit: number): string | null {
  const { original, replacement, range } = mutant;
  if (original === null || replacement === null) return null;
  const inPlace = text !== null && range !== null && !mutant.outdated;
  const head = inPlace ? text.text.slice(text.lineStart(text.lineAt(range.start)), range.start) : '';
  const tail = inPlace ? text.text.slice(range.end, text.lineEnd(text.lineAt(range.end))) : '';
  const indent = /^[ \t]*/.exec(head)?.[0] ?? '';
  const side = (sign: string, code: string): string[] => {
    const lines = (clipStart(head) + code + clipEnd(tail)).split(/\r\n|\r|\n/);
    const shown = lines
      .slice(0, limit)
      .map((line) => `${sign} ${line.startsWith(indent) ? line.slice(indent.length) : line}`);
    return lines.length > limit ? [...shown, `${sign} … ${lines.length - limit} more`] : shown;
  };
  return [...side('-', original), ...side('+', replacement)].map((line) => line.trimEnd()).join('\n');
}

const context = 160;

function clipStart(text: string): string {
  return text.length > context ? `…${text.slice(-context)}` : text;
}

function clipEnd(text: string): string {
  return text.length > context ? `${text.slice(0, context)}…` : text;
}
