import { type AST, ParseError, parseTOML } from 'toml-eslint-parser';
import type { Range, SourceText } from '../base/source-text';
import { messageOf } from '../base/words';
import type { FileProblem } from '../model/finding';

/** The syntax tree of a TOML file, or where and why it does not parse. The tree's ranges count from `from`. */
export function parseToml(
  file: string,
  text: SourceText,
  from = 0,
): { program: AST.TOMLProgram } | { problem: FileProblem } {
  try {
    return { program: parseTOML(text.text.slice(from), { tomlVersion: '1.1' }) };
  } catch (error) {
    const line = text.lineAt(error instanceof ParseError ? from + error.index : 0);
    const cause = error instanceof RangeError ? 'it is nested too deeply' : messageOf(error);
    return { problem: { file, span: text.spanOf(text.trimmedLine(line)), message: `Not valid TOML: ${cause}.` } };
  }
}

export function rangeOf(node: { readonly range: readonly [number, number] }): Range {
  return { start: node.range[0], end: node.range[1] };
}

export function keyParts(key: AST.TOMLKey): string[] {
  return key.keys.map((part) => (part.type === 'TOMLBare' ? part.name : part.value));
}

const shortEscapes: Readonly<Record<string, string>> = { '"': '\\"', '\\': '\\\\', '\n': '\\n', '\t': '\\t' };

/** A double-quoted TOML string. Only control characters other than line feed and tab need a `\u` escape. */
export function tomlString(value: string): string {
  const escaped = value.replace(
    /["\\\u0000-\u001f\u007f]/g,
    (character) => shortEscapes[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return `"${escaped}"`;
}
