import { describe, expect, test, vi } from 'vitest';
import {
  embeddedText,
  keyOfMentions,
  mapToToday,
  ReportIndex,
} from '../../../server/src/analysis/placement/report-index';
import { RunOrder } from '../../../server/src/analysis/placement/run-order';
import { SourceText } from '../../../server/src/base/source-text';

/** A report's files are named by the keys of `sources`. It calls each `src/NAME`, and one named `lost` is not found. */
function placedOf(kind: string, writtenAt: number, sources, { stamp, renamed = {} } = {}) {
  const names = Array.isArray(sources) ? sources : Object.keys(sources);
  const files = names.map((name) => ({ path: `src/${name}`, source: sources[name] ?? null }));
  return {
    report: { kind, writtenAt, stamp },
    facts: { kind, files },
    is: (other: string) => other === kind,
    resolution: { files: new Map(names.filter((name) => name !== 'lost').map((name) => [`src/${name}`, name])) },
    todaysNameOf: (file: string) => renamed[file] ?? file,
  };
}
const packageOf = (file: string) => (file.startsWith('web/') ? 'web' : '');
/** Reports that are at most 10 ms apart are of one run. */
const indexOf = (reports, history = {}) => new ReportIndex(reports, history, new RunOrder(10, false), packageOf);
const timesIn = (byFile) =>
  Object.fromEntries(
    [...byFile].map(([file, mentions]) => [file, mentions.map(({ placed }) => placed.report.writtenAt)]),
  );

describe('the index', () => {
  test('has the coverage and the mutants of each file that was found, newest first', () => {
    const index = indexOf([
      placedOf('coverage', 100, ['a.js', 'b.js', 'lost']),
      placedOf('coverage', 200, ['a.js']),
      placedOf('mutation', 300, ['b.js']),
      placedOf('tests', 400, ['c.js']),
    ]);
    expect(timesIn(index.coverage)).toEqual({ 'a.js': [200, 100], 'b.js': [100] });
    expect(timesIn(index.mutation)).toEqual({ 'b.js': [300] });
  });

  test('has a renamed file under its name of today, and remembers the old one', () => {
    const placed = placedOf('coverage', 100, ['old.js'], { renamed: { 'old.js': 'new.js' } });
    expect([...indexOf([placed]).coverage]).toEqual([
      ['new.js', [{ placed, data: placed.facts.files[0], reportedAs: 'old.js' }]],
    ]);
  });
});

describe('a file that a recorded run no longer measures', () => {
  const recorded = (at, names, more = {}) =>
    placedOf('coverage', at, names, { stamp: { local: { run: at, treeSince: at - 5 }, ...more } });
  const byHand = (at, names, more?) => placedOf('coverage', at, names, more);
  const filesOf = (...reports) => [...indexOf(reports).coverage.keys()].sort();

  test('loses the coverage of the report that the run replaces, within that package and language', () => {
    const old = byHand(100, ['gone.js', 'a.js', 'a.py', 'web/a.js']);
    const index = indexOf([old, recorded(200, ['a.js'])]);
    expect(timesIn(index.coverage)).toEqual({ 'a.js': [200, 100], 'a.py': [100], 'web/a.js': [100] });
    expect([...index.replaced]).toEqual([old.facts.files[0]]);
  });

  test('loses it even when a still newer report has the other file', () => {
    expect(filesOf(byHand(100, ['gone.js', 'a.js']), recorded(200, ['a.js']), byHand(205, ['a.js']))).toEqual(['a.js']);
  });

  test.each([
    ['the report is of the same tree and time as the run', [byHand(198, ['b.js', 'a.js'])]],
    ['the report shares no file with the run', [byHand(100, ['b.js'])]],
    ['another report, which is not replaced, has it too', [byHand(100, ['b.js', 'a.js']), byHand(110, ['b.js'])]],
    ['the report is of a recorded run too', [recorded(100, ['b.js', 'a.js'], { isOutdated: true })]],
  ])('keeps its coverage when %s', (_, reports) => {
    expect(filesOf(...reports, recorded(200, ['a.js']))).toEqual(['a.js', 'b.js']);
  });

  test('is not sought among the packages when no report is replaced', () => {
    const asked = vi.fn(packageOf);
    const index = new ReportIndex([recorded(200, ['a.js'])], {}, new RunOrder(10, false), asked);
    expect([index.replaced.size, asked.mock.calls]).toEqual([0, []]);
  });

  test('keeps its coverage when the run was made elsewhere', () => {
    expect(filesOf(byHand(100, ['a.js', 'b.js']), byHand(200, ['a.js'], { stamp: {} }))).toEqual(['a.js', 'b.js']);
  });
});

describe('the text that a report describes', () => {
  const today = new SourceText('today');
  const historyWith = (onDisk) => ({
    sightingOf: () => onDisk,
    revisionOf: () => 'abc',
    textSeenBy: vi.fn(() => 'the answer'),
  });

  test('is asked of the history, with the sources that the mutation reports of its run carry', () => {
    const [onDisk, { report }] = [{ text: today }, placedOf('coverage', 100, [], { stamp: {} })];
    const history = historyWith(onDisk);
    const sources = [
      [300, 'of another run'],
      [103, 'today'],
      [102, null],
      [101, 'earlier'],
    ];
    const index = indexOf(
      sources.map(([at, source]) => placedOf('mutation', at, { 'a.js': source })),
      history,
    );
    const embedded = [
      { text: today, writtenAt: 103 },
      { text: new SourceText('earlier'), writtenAt: 101 },
    ];
    expect(index.describedText(report, 'a.js', 'old.js')).toBe('the answer');
    expect(history.textSeenBy.mock.calls).toEqual([
      [report, 'a.js', { reportedAs: 'old.js', writtenAt: 100, stamp: {}, onDisk, embedded, revision: 'abc' }],
    ]);
    expect(history.textSeenBy.mock.calls[0][2].embedded[0].text).toBe(today);
  });

  test.each([
    ['a.js', ['carried']],
    ['b.js', []],
  ])('of %s, which is not on the disk, may be %j', (file, texts) => {
    const [history, placed] = [historyWith(null), placedOf('mutation', 100, { 'a.js': 'carried' })];
    indexOf([placed], history).describedText(placed.report, file, file);
    expect(history.textSeenBy.mock.calls[0][2].embedded.map(({ text }) => text.text)).toEqual(texts);
  });

  test.each([
    ['carried', { text: new SourceText('carried'), certain: true }],
    [null, 'the answer'],
  ])('of a mutation report with the source %j is certain only if there is one', (source, expected) => {
    const index = indexOf([placedOf('mutation', 100, { 'a.js': source })], historyWith(null));
    expect(index.mutatedText(index.mutation.get('a.js')[0], 'a.js', today)).toEqual(expected);
  });

  test('is made once from a source', () => {
    const data = { source: 'carried' };
    expect(embeddedText(data)).toBe(embeddedText(data));
  });

  test('is part of the key of a memo, with its report', () => {
    const mentions = ['one', 'two'].map((placed) => ({
      placed,
      described: { text: today, certain: true, committed: false },
    }));
    expect(keyOfMentions(mentions)).toEqual(['one', today, true, false, 'two', today, true, false]);
  });
});

describe("the map to today's text", () => {
  test('is null for the same text', () => {
    const text = new SourceText('a();');
    expect([mapToToday('a.js', text, text), mapToToday('a.js', text, new SourceText('a();'))]).toEqual([null, null]);
  });

  test('is kept until the text changes again', () => {
    const [then, now, later] = ['a();', 'b();\na();', 'b();\nc();\na();'].map((text) => new SourceText(text));
    const [map, call] = [mapToToday('a.js', then, now), { start: 0, end: 3 }];
    expect(map.range(call).range).toEqual({ start: 5, end: 8 });
    expect(mapToToday('a.js', then, now)).toBe(map);
    expect(mapToToday('a.js', then, later).range(call).range).toEqual({ start: 10, end: 13 });
  });
});
