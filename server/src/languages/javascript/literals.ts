import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, field, unescape } from '../nodes';
import { anyText } from '../titles';

export const functionTypes = [
  'arrow_function',
  'function_expression',
  'function_declaration',
  'generator_function',
  'generator_function_declaration',
  'method_definition',
];

export function isFunction(node: Node | undefined): boolean {
  return node !== undefined && functionTypes.includes(node.type);
}

/** A string's value, with a template's placeholders as written; null for any other expression. */
export function stringOf(node: Node | null | undefined): string | null {
  if (node?.type === 'string' || node?.type === 'template_string') return unescape(node.text.slice(1, -1));
  if (node?.type !== 'binary_expression') return null;
  const pattern = patternOf(node);
  return pattern.includes(anyText) ? null : pattern;
}

/** The text that an expression gives, with `anyText` for what is not a literal. */
export function patternOf(node: Node | null, depth = 0): string {
  if (node?.type === 'string') return unescape(node.text.slice(1, -1));
  if (node?.type === 'template_string') {
    return childrenOf(node)
      .map((part) => (part.type === 'template_substitution' ? anyText : unescape(part.text).replaceAll('\r\n', '\n')))
      .join('');
  }
  if (node?.type !== 'binary_expression' || field(node, 'operator')?.text !== '+' || depth > 50) return anyText;
  return patternOf(field(node, 'left'), depth + 1) + patternOf(field(node, 'right'), depth + 1);
}

/** The title pattern of an `each` test, whose runner fills in `%s` and `$name`. */
export function withRowValues(pattern: string): string {
  return pattern.replace(/%%|%[sdifjoOpc#$]|\$[\w#]+(?:\.\w+)*/g, (found) => (found === '%%' ? '%' : anyText));
}

/** The name of a function, or of the variable or property that holds it. */
export function functionName(node: Node): string | null {
  const own = field(node, 'name');
  if (own !== null) return own.text;
  const holder = node.parent;
  const name = ['name', 'key', 'property', 'left'].map((key) => field(holder, key)).find((found) => found !== null);
  const holds = /^(?:variable_declarator|pair|assignment_expression|(?:public_)?field_definition)$/;
  return name && holds.test(holder?.type ?? '') ? (stringOf(name) ?? name.text) : null;
}
