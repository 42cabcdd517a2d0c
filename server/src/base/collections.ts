export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function append<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  const group = groups.get(key);
  if (group === undefined) groups.set(key, [item]);
  else group.push(item);
}

/** The value under `key`, which `make` supplies the first time. */
export function remembered<Key, Value>(
  cache: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => Value,
): Value {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}

/** Wraps `make` so that it runs once for each object, and later calls get the stored result. */
export function onceForEach<Key extends object, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => remembered(known, key, () => make(key));
}

export function sum<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += amountOf(item);
  return total;
}

/** Does what `Array.flat` does, many times faster. */
export function concatenated<Item>(lists: readonly (readonly Item[])[]): Item[] {
  const all: Item[] = [];
  for (const list of lists) for (const item of list) all.push(item);
  return all;
}

/** A copy with twice the room. */
export function doubled(values: Uint32Array): Uint32Array {
  const larger = new Uint32Array(2 * values.length);
  larger.set(values);
  return larger;
}

/** The whole numbers from `first` to `last`, with both. */
export function numbersFrom(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, at) => first + at);
}

/** At most `size` items, evenly spread. */
export function sampleOf<Item>(items: readonly Item[], size: number): Item[] {
  const step = Math.ceil(items.length / size);
  return items.filter((_, index) => index % step === 0);
}

/** Orders by code unit, so that output is the same in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** How many of the ascending `values` are at most `limit`. */
export function countUpTo(values: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((values[middle] as number) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Where `value` is in a strictly ascending list, or -1. */
export function indexInSorted(values: ArrayLike<number>, value: number): number {
  const index = countUpTo(values, value) - 1;
  return values[index] === value ? index : -1;
}

/** All the items that share the highest score. */
export function best<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] {
  const top = Math.max(...items.map(scoreOf));
  return items.filter((item) => scoreOf(item) === top);
}
