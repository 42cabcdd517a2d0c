// Building a package takes far longer than most of its tests. So many mutants share one build, in which a variable of
// the environment chooses between copies of their functions' bodies.
import { groupBy } from '../../base/collections';
import { applyEdits, type TextEdit } from '../../base/edit';
import type { SourceText } from '../../base/source-text';
import { namedChildren, nodesAround, nodesIn, partOf, type PlainNode } from '../../languages/plain-tree';

export const switchVariable = 'UNPROVEN_MUTANT';

export interface SwitchedEdit extends TextEdit {
  /** Above 0. */
  readonly number: number;
}

/** A file for the package, which reads the variable. */
export function switchFile(source: SourceText): string {
  const name = /^package\s+(\S+)/m.exec(source.text)?.[1] ?? 'main';
  return `package ${name}\n\nimport unprovenOs "os"\n\nvar unprovenMutant = unprovenOs.Getenv("${switchVariable}")\n`;
}

/**
 * The file with each of `switched` under its number. Every copy keeps the lines of the original, unless `isNamed`: the
 * compiler then gives its errors as in `unproven-mutant-NUMBER.go`.
 */
export function switchedSource<Edit extends SwitchedEdit>(
  root: PlainNode,
  source: SourceText,
  edits: readonly Edit[],
  isNamed: boolean,
): { readonly text: string; readonly switched: Edit[] } {
  const byBody = groupBy(edits, (edit) => bodyAround(root, source, edit));
  byBody.delete(undefined);
  const bodies = [...byBody].map(([body, own]): TextEdit => {
    const { start, end } = body as PlainNode;
    const from = (offset: number, file = ''): string => `/*line ${file}:${source.lineAt(offset)}:1*/`;
    const code = source.slice({ start, end });
    const copies = own.map((edit) => {
      const mutated = applyEdits(code, [{ start: edit.start - start, end: edit.end - start, text: edit.text }]);
      const place = from(start, isNamed ? `unproven-mutant-${edit.number}.go` : '');
      return `if unprovenMutant == "${edit.number}" ${place}${mutated} else `;
    });
    const original = isNamed ? 'original.go' : '';
    return { start, end, text: `{ ${copies.join('')}${from(start, original)}${code} ${from(end, original)}}` };
  });
  return { text: applyEdits(source.text, bodies), switched: [...byBody.values()].flat() };
}

/** The body of the function that holds an edit, if it means the same inside a block of its own. */
function bodyAround(root: PlainNode, source: SourceText, edit: TextEdit): PlainNode | undefined {
  const around = nodesAround(root, edit).findLast(({ type }) => /^(?:function|method)_declaration$/.test(type));
  const body = partOf(around, 'body');
  if (around === undefined || body === undefined || edit.start < body.start) return undefined;
  const namesIn = (nodes: readonly PlainNode[]): string[] =>
    nodes.flatMap((node) => nodesIn(node)).flatMap((node) => (node.type === 'identifier' ? source.slice(node) : []));
  const parameters = new Set(namesIn(around.children.filter(({ type }) => type === 'parameter_list')));
  const statements = namedChildren(body).flatMap((one) => (one.type === 'statement_list' ? namedChildren(one) : one));
  // At the top of a body, `:=` assigns to a parameter of that name. In a block, it would hide the parameter.
  const declared = namesIn(
    statements.flatMap((one) => (one.type === 'short_var_declaration' ? (partOf(one, 'left') ?? []) : [])),
  );
  const hasLabel = nodesIn(body).some(({ type }) => type === 'labeled_statement');
  return hasLabel || declared.some((name) => name !== '_' && parameters.has(name)) ? undefined : body;
}
