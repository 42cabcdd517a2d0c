import type { Position, SourceText, Span } from '../../base/source-text';
import { coverageIgnores } from '../../languages/ignores/ignores';
import { descendants, field, rangeOf } from '../../languages/nodes';
import type { Node, Syntax } from '../../languages/syntax';
import type { CoverageTotals } from '../../model/facts';
import { type Block, totalsOfBlocks } from './merge-coverage';

/** One block of a Go profile, at its start in today's text. That is null when its line has changed since. */
export interface GoBlock extends Omit<Block, 'start'> {
  readonly start: Position | null;
}

/**
 * A file's totals as go-test-coverage counts them. Its comment drops the function whose body opens on the comment's
 * line. Elsewhere it drops the block that starts there, and the rest of the outermost branch or loop around it.
 * Null for a file without such a comment.
 */
export async function annotatedTotals(
  file: string,
  text: SourceText,
  blocks: () => readonly GoBlock[],
  syntax: Syntax,
): Promise<CoverageTotals | null> {
  const annotated = coverageIgnores(file, text)
    .filter(({ label }) => label === 'coverage-ignore')
    .map(({ range }) => text.spanOf(range));
  const inOrder = annotated.length === 0 ? [] : blocks();
  const bodies = inOrder.length === 0 ? null : await syntax.withTree(file, text, (root) => bodiesIn(root, text));
  if (bodies === null) return null;
  const isAnnotated = (line: number): boolean => annotated.some((span) => holdsLine(span, line));
  const droppedFunctions = bodies.functions.filter(({ start }) => isAnnotated(start.line));
  let droppedUntil: Position = { line: 0, column: 0 };
  const counted = inOrder.filter(({ start }) => {
    if (start === null) return true;
    const { line, column } = start;
    if (droppedFunctions.some((span) => holdsLine(span, line))) return false;
    if (line < droppedUntil.line || (line === droppedUntil.line && column <= droppedUntil.column)) return false;
    if (!isAnnotated(line)) return true;
    droppedUntil = bodies.branches.find((span) => holdsLine(span, line))?.end ?? droppedUntil;
    return false;
  });
  return totalsOfBlocks(counted);
}

const branching = [
  'if_statement',
  'for_statement',
  'expression_switch_statement',
  'type_switch_statement',
  'select_statement',
];

/** Outer ones come first. */
function bodiesIn(root: Node, text: SourceText): { functions: Span[]; branches: Span[] } {
  const bodies = (types: readonly string[]): Span[] =>
    descendants(root, types).map((node) =>
      text.spanOf(rangeOf(field(node, 'body') ?? field(node, 'consequence') ?? node)),
    );
  return { functions: bodies(['function_declaration', 'method_declaration']), branches: bodies(branching) };
}

function holdsLine({ start, end }: Span, line: number): boolean {
  return start.line <= line && line <= end.line;
}
