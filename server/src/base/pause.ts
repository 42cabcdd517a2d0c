/** Called between small steps of long work. It gives the event loop a turn when one is due, so that hovers stay quick. */
export type Pause = () => Promise<void> | undefined;

/** Goes through a list that may hold every file of a project, and lets requests in between. */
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
