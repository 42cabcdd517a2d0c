import type { Span } from '../../base/source-text';
import { count } from '../../base/words';
import type { RowText, ViewName } from '../../model/display';
import type { Finding } from '../../model/finding';

/** What a row of one folder's view stands for. */
export interface Key {
  readonly level: ViewName | 'kind' | 'packages' | 'package' | 'file' | 'function' | 'leaf';
  readonly name: string;
  /** Where in a long list this page starts. */
  readonly from: number;
}

export interface Row extends RowText {
  readonly key: Key;
  /** What a click opens. */
  readonly opens?: { readonly file: string; readonly at: Span | number | null };
  readonly finding?: Finding;
  /** The other findings that its commands act on, such as the other tests that one construct skips. */
  readonly others?: readonly Finding[];
}

const pageSize = 200;

export function keyOf(level: Key['level'], name = '', from = 0): Key {
  return { level, name, from };
}

/** One page of a row's children, and a row that opens the next, so that no level is ever slow to show. */
export function page<Item>(key: Key, items: readonly Item[], rowOf: (item: Item, index: number) => Row): Row[] {
  const end = key.from + pageSize;
  const rows = items.slice(key.from, end).map((item, index) => rowOf(item, key.from + index));
  if (end >= items.length) return rows;
  return [...rows, parentRow({ ...key, from: end }, 'more', count(items.length - end, 'more', 'more'), 'unknown')];
}

/** A row that only holds others. */
export function parentRow(key: Key, type: Row['type'], label: string, health: Row['health']): Row {
  return { key, type, label, description: '', tooltip: label, health, hasChildren: true };
}
