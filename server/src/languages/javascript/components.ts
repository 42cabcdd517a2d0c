import { numbersFrom } from '../../base/collections';
import { SourceText } from '../../base/source-text';
import { lex } from '../lexer';
import { readStatements, type Statement } from '../statements';
import { scriptLexicon } from './lexicon';
import { scriptStatements } from './statements';

/** A Vue or Svelte file: scripts within markup. */
export function isComponent(file: string): boolean {
  return file.endsWith('.vue') || file.endsWith('.svelte');
}

const attributes = `(?:"[^"]*"|'[^']*'|[^"'<>])*`;
const sections = new RegExp(
  `<!--[^]*?-->|^[ \\t]*<style\\b${attributes}>[^]*?</style>|(<script\\b${attributes}(?<!/)>)([^]*?)(</script>)`,
  'gm',
);
const tagOrPlaceholder = new RegExp(`<[A-Za-z]${attributes}>|\\{[^{}]*\\}|[^\\s<{]+`, 'g');
const binding = /\{|\s(?:v-|[:@#])[\w[]/;

/** The component with spaces for its comments and styles, so that every line keeps its number. */
export function componentCode({ text }: SourceText): SourceText {
  return new SourceText(
    text.replace(sections, (section, opening?: string, script?: string, closing?: string) =>
      script === undefined ? blank(section) : `${opening}${withoutComments(script)}${closing}`,
    ),
  );
}

/**
 * The statements of its scripts, and one for each tag or placeholder of its markup. Markup without a binding runs
 * nothing.
 */
export function componentStatements(component: SourceText): Statement[] {
  const { text } = component;
  const markup = Array.from(text.replace(sections, blank).matchAll(tagOrPlaceholder), ({ index, 0: piece }) => {
    const [first, last] = [component.lineAt(index), component.lineAt(index + piece.length - 1)];
    return { lines: numbersFrom(first, last), runs: binding.test(piece) };
  });
  return [...readStatements(scriptLexicon, scriptStatements, componentScripts(component)), ...markup];
}

/** The component with spaces for all but its scripts, so that every offset stays as it is. */
export function componentScripts({ text }: SourceText): SourceText {
  let scripts = '';
  for (const { index, 1: opening = '', 2: script } of text.matchAll(sections)) {
    if (script !== undefined) scripts += blank(text.slice(scripts.length, index + opening.length)) + script;
  }
  return new SourceText(scripts);
}

function withoutComments(script: string): string {
  let code = '';
  lex(scriptLexicon, script, 0, 0, (start, end) => {
    code += blank(script.slice(code.length, start)) + script.slice(start, end);
  });
  return code + blank(script.slice(code.length));
}

function blank(text: string): string {
  return text.replace(/[^\t\r\n]/g, ' ');
}
