// Tests that are declared only under a condition. Where it is false, no report mentions them.
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Range } from '../../base/source-text';
import { excerpt } from '../../base/words';
import { ancestors, contains, field, rangeOf } from '../nodes';

const branch = /^(?:if_statement|ternary_expression|switch_statement|binary_expression)$/;
/** These tell whether the file is run as a test at all. */
const isTestRun = /import\.meta\.(?:vitest|main)\b|require\.main\b/;

/** The label of the nearest branch within `suite` that a test's declaration depends on. Null when every side declares it. */
export function branchAround(call: Node, title: Node, suite: Range | undefined): string | null {
  for (const outer of ancestors(call, suite).filter(({ type }) => branch.test(type))) {
    const condition = field(outer, 'condition') ?? field(outer, 'value') ?? field(outer, 'left');
    if (condition === null || contains(rangeOf(condition), rangeOf(call)) || isTestRun.test(condition.text)) continue;
    const sides = ['consequence', 'alternative'].map((side) => field(outer, side));
    if (sides.every((side) => side?.text.includes(title.text))) continue;
    const code = excerpt(condition.text.replace(/^\(([^]*)\)$/, '$1'), 40);
    return `${outer.type === 'switch_statement' ? 'switch' : 'if'} (${code})`;
  }
  return null;
}

const opensBranch = /\b(?:if|else|switch)\b|&&|\|\||\?[\s?]|^\s*:/;
const declaration = /(?<![.\w])(?:it|test|specify|describe|suite|context)\b[.\w]*[(`]|\bt\.test\(/;

/** A cheap search, by indentation and braces, for a declaration in or under a line that opens a branch. */
export function mayDeclareInBranch(text: string): boolean {
  if (!/\bif\b|\bswitch\b|&&|\|\||\?[\s?]/.test(text)) return false;
  let open = null as { indent: number; hasBrace: boolean; line: number } | null;
  for (const [line, code] of text.split('\n').entries()) {
    const indent = code.search(/\S/);
    if (indent < 0) continue;
    if (open !== null && indent <= open.indent) {
      const goesOn: boolean =
        code[indent] === ')' || (code[indent] !== '}' && (open.hasBrace || line === open.line + 1));
      open = goesOn && indent === open.indent ? { ...open, hasBrace: open.hasBrace || /\{\s*$/.test(code) } : null;
    }
    const [branchAt, declaredAt] = [code.search(opensBranch), code.search(declaration)];
    if (declaredAt >= 0 && (open !== null || (branchAt >= 0 && declaration.test(code.slice(branchAt))))) return true;
    if (open === null && branchAt >= 0 && declaredAt < 0) open = { indent, hasBrace: /\{\s*$/.test(code), line };
  }
  return false;
}
