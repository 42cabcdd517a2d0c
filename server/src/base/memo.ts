/** Takes one input from the sources, and notes it as part of the key. */
export type Read<Sources> = <Input>(ask: (sources: Sources) => Input) => Input;

/**
 * A value that is worked out again only when one of its inputs differs. `derive` can reach the sources only through
 * `read`, so its key is what it read before it finished. Arrays are compared item by item, and all else by identity.
 */
export function derived<Sources, Value>(
  derive: (read: Read<Sources>, previous: Value | undefined) => Value,
): (sources: Sources) => Value {
  let latest: { readonly checks: ((sources: Sources) => boolean)[]; readonly value: Value } | undefined;
  return (sources) => {
    if (latest?.checks.every((holds) => holds(sources)) === true) return latest.value;
    const checks: ((now: Sources) => boolean)[] = [];
    let finished = false;
    const value = derive((ask) => {
      const input = ask(sources);
      if (!finished) checks.push((now) => isSame(ask(now), input));
      return input;
    }, latest?.value);
    void Promise.allSettled([value]).then(() => (finished = true));
    latest = { checks, value };
    return value;
  };
}

/**
 * A cache whose entries are valid while their inputs are identical. It inherits from `previous` without modifying it.
 */
export class Memo<Value> {
  private readonly entries = new Map<string, { readonly inputs: readonly unknown[]; readonly value: Value }>();
  private inherited: Memo<Value>['entries'] | undefined;

  constructor(previous?: Memo<Value>) {
    // A predecessor that was interrupted has not yet asked for everything that it inherited.
    this.inherited = previous?.inherited ? new Map([...previous.inherited, ...previous.entries]) : previous?.entries;
  }

  get(key: string, inputs: readonly unknown[], compute: () => Value): Value {
    const known = this.entries.get(key) ?? this.inherited?.get(key);
    const entry = known !== undefined && isSame(known.inputs, inputs) ? known : { inputs, value: compute() };
    this.entries.set(key, entry);
    return entry.value;
  }

  /** Drops the inherited entries that were not used again, which frees the reports that have been replaced. */
  forgetInherited(): void {
    this.inherited = undefined;
  }
}

export function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => item === b[at]);
}
