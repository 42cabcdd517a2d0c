import type { TreeNode } from '../../../server/src/protocol';
import { has } from './command';

/**
 * The rows of the view that a command was run on: the clicked one, or with `several` the selection that it is part of.
 * Null when it was run from elsewhere.
 *
 * For a row that a refresh has dropped the editor passes `undefined`, whereas the palette and keys pass no argument.
 * Such a command must stop here, or it would go on to the finding at the cursor.
 */
export function givenRows(given: readonly unknown[], several = false): TreeNode[] | null {
  if (given.length === 0) return null;
  const [first, selection] = given;
  if (first !== undefined && first !== null && !isRow(first)) return null;
  const rows: unknown[] = several && Array.isArray(selection) ? selection : [first];
  if (!rows.every(isRow)) throw new Error('The view changed just then, so nothing was done. Choose the row again.');
  return rows;
}

function isRow(value: unknown): value is TreeNode {
  return has(value, 'key') && has(value, 'hasChildren');
}
