import { groupBy } from '../../base/collections';
import type { Range, SourceText } from '../../base/source-text';
import type { Node } from '../../languages/syntax';
import type { SitedMutant } from '../tool';

// Building a package takes far longer than most of its tests. So many mutants share one build, in which a variable of
// the environment chooses between copies of their statements.

export const switchVariable = 'UNPROVEN_MUTANT';

/** A file for the package, which reads the variable. */
export function switchFile(packageName: string): string {
  return `package ${packageName}\n\nimport unprovenOs "os"\n\nvar unprovenMutant = unprovenOs.Getenv("${switchVariable}")\n`;
}

/** The code in `within`, with the mutant. The spaces keep `a-+b` from turning into `a++b`. */
export function mutatedCode({ text }: SourceText, { range, replacement }: SitedMutant, within: Range): string {
  return `${text.slice(within.start, range.start)} ${replacement} ${text.slice(range.end, within.end)}`;
}

/** The file with each of `switched` under its id. Mutants in declarations are left out, since a block would hide the names. */
export function switchedSource(
  root: Node,
  source: SourceText,
  mutants: readonly SitedMutant[],
): { readonly text: string; readonly switched: SitedMutant[] } {
  const statements = new Map(mutants.map((mutant) => [mutant, statementAround(root, mutant.range)]));
  const switched = mutants.filter((mutant) => statements.get(mutant) !== null);
  const groups = [...groupBy(switched, (mutant) => statements.get(mutant)?.start ?? 0)];
  let { text } = source;
  for (const [, alike] of groups.sort(([a], [b]) => b - a)) {
    const statement = statements.get(alike[0] as SitedMutant) as Range;
    const branches = alike.map(
      (one) => `if unprovenMutant == "${one.id}" { ${mutatedCode(source, one, statement)} } else `,
    );
    text = `${text.slice(0, statement.start)}${branches.join('')}{ ${source.slice(statement)} }${text.slice(statement.end)}`;
  }
  return { text, switched };
}

/** These mean the same inside a block of their own. */
const movable =
  /^(?:return|if|for|expression|assignment|inc|dec|send|go|defer|select|(?:expression|type)_switch)_statement$/;

/** The statement of a function's own body that holds the range, if it can be copied. No two of these overlap. */
function statementAround(root: Node, { start, end }: Range): Range | null {
  let outermost: Node | null = null;
  for (let node = root.descendantForIndex(start, end); node?.parent; node = node.parent) {
    if (node.type !== 'statement_list' && /^(?:block|statement_list)$/.test(node.parent.type)) outermost = node;
  }
  const canBeCopied =
    outermost !== null && movable.test(outermost.type) && outermost.descendantsOfType('labeled_statement').length === 0;
  return outermost !== null && canBeCopied ? { start: outermost.startIndex, end: outermost.endIndex } : null;
}
