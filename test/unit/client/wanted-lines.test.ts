import { describe, expect, it } from 'vitest';
import { nearsEdge, wantedLines } from '../../../client/src/marks/wanted-lines';

const screen = (first) => [{ first, last: first + 50 }];

describe('the lines to ask marks for', () => {
  it('are all of an ordinary file', () => {
    expect(wantedLines(3000, screen(10))).toBeUndefined();
  });

  it('reach round every editor of a long file', () => {
    expect(wantedLines(20_000, [...screen(9000), ...screen(200)])).toEqual({ first: 0, last: 10_050 });
  });

  it('are asked for again before scrolling leaves them, and not at rest', () => {
    const drawn = wantedLines(20_000, screen(9000));
    expect([8400, 8600, 9000, 9400, 9600].map((first) => nearsEdge(drawn, screen(first)))).toEqual([
      true,
      false,
      false,
      false,
      true,
    ]);
    expect(nearsEdge(wantedLines(20_000, screen(0)), screen(0))).toBe(false);
  });
});
