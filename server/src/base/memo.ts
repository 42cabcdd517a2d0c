/** Results by key, good while their inputs are the same objects. It hands what is still used on to its successor. */
export class Memo<Value> {
  private readonly entries = new Map<string, { readonly inputs: readonly unknown[]; readonly value: Value }>();
  private inherited: Memo<Value>['entries'] | undefined;

  constructor(previous?: Memo<Value>) {
    // A predecessor that was cut short has not yet asked for all that is still of use.
    this.inherited = previous?.inherited ?? previous?.entries;
    for (const [key, entry] of previous?.inherited === undefined ? [] : previous.entries)
      this.inherited?.set(key, entry);
  }

  get(key: string, inputs: readonly unknown[], compute: () => Value): Value {
    const known = this.entries.get(key) ?? this.inherited?.get(key);
    const fresh =
      known?.inputs.length === inputs.length && known.inputs.every((input, index) => input === inputs[index]);
    const entry = known !== undefined && fresh ? known : { inputs, value: compute() };
    this.entries.set(key, entry);
    return entry.value;
  }

  /** Lets go of what was not asked for again, and with it the reports that have been replaced. */
  forgetInherited(): void {
    this.inherited = undefined;
  }
}
