import { describe, expect, it } from 'vitest';
import { layOut } from '../../../client/src/marks/layout';

const usual = { gutterIcons: 'findings', endOfLineNotes: false, reviewed: true };

function mark(kind, first, last = first, more = {}) {
  return {
    kind,
    outdated: false,
    range: { start: { line: first, character: 2 }, end: { line: last, character: 9 } },
    ...more,
  };
}

function drawn(marks, looks = {}) {
  const { groups } = layOut(marks, { ...usual, ...looks });
  return Object.fromEntries(
    [...groups].map(([key, { ranges }]) => [key, ranges.map(({ start, end }) => [start.line, end.line])]),
  );
}

describe('the layout of marks', () => {
  it('gives survivors and skips an icon, and coverage a bar that leaves breakpoints clickable', () => {
    const marks = [
      mark('survivor', 1),
      mark('skip', 2),
      mark('uncovered', 3, 5),
      mark('partial-branch', 6),
      mark('uncovered-mutant', 4),
    ];
    expect(drawn(marks)).toEqual({
      'survivor icon': [[1, 1]],
      'skip icon': [[2, 2]],
      'uncovered bar': [[3, 5]],
      'partial-branch bar': [[6, 6]],
      'uncovered-mutant ruler': [[4, 4]],
    });
  });

  it('puts one icon on the first line of a survivor that spans several', () => {
    expect(drawn([mark('survivor', 1, 4)])).toEqual({ 'survivor icon': [[1, 1]] });
  });

  it('never lets a reviewed or outdated mark take the icon of an open survivor', () => {
    const marks = [mark('reviewed', 1), mark('survivor', 1, 1, { outdated: true }), mark('survivor', 1)];
    expect(drawn(marks)).toEqual({ 'survivor icon': [[1, 1]] });
    expect(drawn(marks.toReversed())).toEqual({ 'survivor icon': [[1, 1]] });
    expect(drawn(marks.slice(0, 2))).toEqual({ 'survivor icon outdated': [[1, 1]] });
  });

  it('frames the code when icons are off', () => {
    expect(drawn([mark('survivor', 1, 2), mark('skip', 3)], { gutterIcons: 'nowhere' })).toEqual({
      'survivor frame': [[1, 2]],
      'skip frame': [[3, 3]],
    });
  });

  it('gives every line of a run an icon when icons are everywhere', () => {
    expect(drawn([mark('uncovered', 1, 3), mark('skip', 2)], { gutterIcons: 'everywhere' })).toEqual({
      'uncovered icon': [
        [1, 1],
        [3, 3],
      ],
      'skip icon': [[2, 2]],
    });
  });

  it('draws reviewed marks only when they are wanted', () => {
    expect(drawn([mark('reviewed', 1)])).toEqual({ 'reviewed icon': [[1, 1]] });
    expect(drawn([mark('reviewed', 1)], { reviewed: false })).toEqual({});
  });

  it('writes one note a line, when asked, and none about code that has changed', () => {
    const marks = [
      mark('survivor', 1, 1, { note: '> → >= survives' }),
      mark('survivor', 1, 1, { note: '> → < survives' }),
      mark('survivor', 2, 2, { note: '+ → - survives' }),
      mark('survivor', 3, 3, { note: '* → / survives', outdated: true }),
    ];
    expect(layOut(marks, usual).notes).toEqual([]);
    expect(layOut(marks, { ...usual, endOfLineNotes: true }).notes).toEqual([
      { line: 1, text: '> → >= survives, and 1 more' },
      { line: 2, text: '+ → - survives' },
    ]);
  });
});
