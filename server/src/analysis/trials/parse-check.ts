import type { SourceText } from '../../base/source-text';
import { parseOrUndefined } from '../../formats/input/json';
import type { Node, Syntax } from '../../languages/syntax';

/** Whether an edit adds a syntax error. Existing errors are ignored, since a grammar may lag behind its language. */
export async function breaksSyntax(
  syntax: Syntax,
  file: string,
  before: SourceText,
  after: SourceText,
): Promise<boolean> {
  if (file.endsWith('.json'))
    return parseOrUndefined(after.text) === undefined && parseOrUndefined(before.text) !== undefined;
  const errors = (await syntax.withTree(file, after, errorsIn)) ?? 0;
  return errors > 0 && errors > ((await syntax.withTree(file, before, errorsIn)) ?? 0);
}

function errorsIn(root: Node): number {
  let errors = 0;
  for (const open = [root]; open.length > 0; ) {
    const node = open.pop() as Node;
    if (node.isError || node.isMissing) errors++;
    if (node.hasError) for (const child of node.children) if (child !== null) open.push(child);
  }
  return errors;
}
