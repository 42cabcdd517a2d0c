/** 0-based and inclusive. */
export interface Lines {
  readonly first: number;
  readonly last: number;
}

const longestWholeFile = 3000;
const margin = 1000;

/** The lines to ask marks for: in a long file, those on screen and a margin for scrolling. Undefined means all. */
export function wantedLines(lineCount: number, onScreen: readonly Lines[]): Lines | undefined {
  if (lineCount <= longestWholeFile || onScreen.length === 0) return undefined;
  return {
    first: Math.max(Math.min(...onScreen.map(({ first }) => first)) - margin, 0),
    last: Math.max(...onScreen.map(({ last }) => last)) + margin,
  };
}

/** Whether scrolling has used up half the margin, so that new marks arrive before unmarked lines do. */
export function nearsEdge(drawn: Lines, onScreen: readonly Lines[]): boolean {
  return onScreen.some(
    ({ first, last }) => (drawn.first > 0 && first - margin / 2 < drawn.first) || last + margin / 2 > drawn.last,
  );
}
