import { count } from '../base/words';
import type { TreeNode } from '../protocol';

/** What a node of the view stands for. It travels to the client as text and comes back unchanged. */
export interface Key {
  readonly folder: string;
  readonly level: 'folder' | 'findings' | 'package' | 'file' | 'exceptions' | 'reports' | 'advice' | 'leaf';
  readonly name: string;
  /** Where in a long list this page starts. */
  readonly from: number;
}

const pageSize = 200;

export function textOfKey({ folder, level, name, from }: Key): string {
  return JSON.stringify([folder, level, name, from]);
}

export function parseKey(text: string): Key {
  const [folder, level, name, from] = JSON.parse(text) as [string, Key['level'], string, number];
  return { folder, level, name, from };
}

/** One page of a node's children, and a node that opens the next, so that no level is ever slow to show. */
export function page<Item>(
  key: Key,
  items: readonly Item[],
  nodeOf: (item: Item, index: number) => TreeNode,
): TreeNode[] {
  const end = key.from + pageSize;
  const nodes = items.slice(key.from, end).map((item, index) => nodeOf(item, key.from + index));
  if (end >= items.length) return nodes;
  const label = count(items.length - end, 'more', 'more');
  return [
    ...nodes,
    {
      key: textOfKey({ ...key, from: end }),
      type: 'more',
      label,
      description: '',
      tooltip: label,
      health: 'unknown',
      hasChildren: true,
      location: null,
    },
  ];
}
