/**
 * The levels of a tree that the editor has been given, by the key of their parent.
 *
 * From the start of a refresh until it has a row again, the editor calls that row's commands without the row. So a
 * refresh is asked for only when a level has changed, and its answers are fetched before it starts.
 */
export class ShownLevels<Node> {
  private readonly shown = new Map<string | null, Promise<readonly Node[]>>();
  private ready = new Map<string | null, readonly Node[]>();

  constructor(private readonly fetch: (parent: string | null) => Promise<readonly Node[]>) {}

  childrenOf(parent: string | null): Promise<readonly Node[]> {
    const ready = this.ready.get(parent);
    const nodes = ready ? Promise.resolve(ready) : this.fetch(parent);
    this.shown.set(parent, nodes);
    return nodes;
  }

  /** Fetches the shown levels again. When it answers true, the editor must be told to refresh. */
  async haveChanged(): Promise<boolean> {
    this.ready.clear();
    const levels = await Promise.all(
      [...this.shown].map(async ([parent, before]) => ({
        parent,
        now: await this.fetch(parent),
        before: await before,
      })),
    );
    if (levels.every(({ now, before }) => JSON.stringify(now) === JSON.stringify(before))) return false;
    this.shown.clear();
    this.ready = new Map(levels.map(({ parent, now }) => [parent, now]));
    return true;
  }

  /** For a refresh that fetches nothing ahead. */
  forget(): void {
    this.shown.clear();
    this.ready.clear();
  }
}
