// Edits that reveal whether the tests compile a piece of code, load it or reach it.
import type { TextEdit } from '../base/edit';
import type { Range, SourceText } from '../base/source-text';
import { languageOf } from './registry';
import { namedChildren, nodesAround, type PlainNode } from './plain-tree';

/** A change after which no test can load the file and still pass. */
export interface Unloadable {
  readonly edit: TextEdit;
  /**
   * The edited file compiles, and fails when loaded. A build failure then proves nothing, since a compiler also reads
   * files that no test uses.
   */
  readonly builds: boolean;
}

const message = 'unproven: the tests got here';

export function unloadable(file: string, { text }: SourceText): Unloadable {
  const [top, end] = [/^#!.*\r?\n/.exec(text)?.[0].length ?? 0, text.length];
  const edits: Readonly<Record<string, TextEdit>> = {
    go: { start: end, end, text: `\nfunc init() { panic("${message}") }\n` },
    // An exception could be caught, as around an optional import.
    python: { start: 0, end, text: 'import os\n\nos._exit(97)\n' },
    // The condition keeps a type checker from calling the rest unreachable.
    javascript: { start: top, end: top, text: `if (Date.now() > 0) throw new Error('${message}');\n` },
  };
  const edit = edits[languageOf(file)?.family ?? ''];
  return edit === undefined
    ? { edit: { start: 0, end, text: `)]} ${message} "\n` }, builds: false }
    : { edit, builds: true };
}

/** A change that fails Go's build unless a build constraint leaves the file out. Null for other languages. */
export function unbuildable(file: string, { text: { length } }: SourceText): TextEdit | null {
  return file.endsWith('.go') ? { start: length, end: length, text: '\nvar _ int = ""\n' } : null;
}

/**
 * Inserts a `compile_error!` that prints `mark` if the range is compiled. Rust's `cfg` can leave out single items,
 * statements and match arms.
 */
export function buildMark(root: PlainNode, range: Range, mark: string): TextEdit {
  const call = `compile_error!("${mark}")`;
  const inner = nodesAround(root, range).find(({ type }) => /^block$|_expression$/.test(type));
  // Outside a function, as in a constant, the mark shows whether the file is compiled.
  if (inner === undefined) return { start: root.end, end: root.end, text: `\n${call};` };
  if (inner.type !== 'block') return { start: inner.start, end: inner.start, text: `${call} + ` };
  const start = namedChildren(inner).find((one) => one.end > range.start)?.start ?? inner.start + 1;
  return { start, end: start, text: `${call}; ` };
}

/** Each ends the tests in a way that no test can catch. */
const traps: Readonly<Record<string, string>> = {
  go: `if true { go panic("${message}"); select {} }; `,
  python: '__import__("os")._exit(97)',
  javascript: `if (Date.now() > 0) { Promise.reject(new Error('${message}')); throw new Error('${message}'); } `,
  rust: 'if true { ::std::process::abort() } ',
  java: 'Runtime.getRuntime().halt(97); ',
};

const blocks =
  /^(?:(?:statement_)?block|statement_list|constructor_body|switch_block_statement_group|switch_case|switch_default)$/;
/** The code in these may not run although their statement does. */
const choices =
  /ternary|conditional_expression|arrow_function|lambda|closure|match_arm|case|else|elif|boolean_operator|comprehension|generator|parameter/;

/** Puts a trap before the statement that holds a range. Null where running that statement need not run the range. */
export function trapBefore(file: string, root: PlainNode, text: SourceText, range: Range): TextEdit | null {
  const trap = traps[languageOf(file)?.family ?? ''];
  const around = nodesAround(root, range);
  const at = around.findIndex(({ type }) => blocks.test(type));
  const statement = at === 0 ? namedChildren(around[0]).find(({ end }) => end > range.start) : around[at - 1];
  const isChoice = ({ type, field, children }: PlainNode): boolean =>
    choices.test(type) || field === 'alternative' || children.some((one) => /^(?:&&|\|\||\?\?)$/.test(one.type));
  if (trap === undefined || statement === undefined || around.slice(1, Math.max(at, 1)).some(isChoice)) return null;
  if (statement.field === 'value' || /label|attribute_item|explicit_constructor/.test(statement.type)) return null;
  const { start } = statement;
  const before = text.text.slice(text.lineStart(text.lineAt(start)), start);
  const ending = !file.endsWith('.py') ? '' : before.trim() === '' ? text.eol + before : '; ';
  return { start, end: start, text: trap + ending };
}
