/** Called between small steps of long work. It gives the event loop a turn when one is due, so that hovers stay quick. */
export type Pause = () => Promise<void> | undefined;

/** Visits each item of a long list, yielding to the event loop so that requests are served meanwhile. */
export async function eachInTurns<Item>(
  items: Iterable<Item>,
  pause: Pause,
  visit: (item: Item) => void,
): Promise<void> {
  for (const item of items) {
    visit(item);
    const turn = pause();
    if (turn !== undefined) await turn;
  }
}

export async function mapInTurns<Item, Result>(
  items: Iterable<Item>,
  pause: Pause,
  resultOf: (item: Item) => Result,
): Promise<Result[]> {
  const results: Result[] = [];
  await eachInTurns(items, pause, (item) => results.push(resultOf(item)));
  return results;
}
