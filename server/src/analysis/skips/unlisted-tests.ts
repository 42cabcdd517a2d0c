// Tests that the source declares and the run never listed. A filter may be the cause, so none of them fails the gate.
import { groupBy, onceForEach } from '../../base/collections';
import { folderOf } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import { familyOf } from '../../languages/code';
import { conditionByIndent } from '../../languages/conditions';
import { withFingerprints } from '../../languages/fingerprints';
import type { DeclaredTest, FileOutline, OutlinedConstruct, ScopedConstruct } from '../../languages/language';
import { contains } from '../../languages/nodes';
import { testStartsOf } from '../../languages/test-starts';
import type { StandingTests } from './standing-tests';
import { isFileKey, isTodaysCode, type TestReport } from './test-report';

/** The reports that would have listed a file's tests: its own, or else those of the files beside it. */
function reportsAbout(file: string, standing: StandingTests): readonly TestReport[] {
  const reports = standing.byTestFile.get(file) ?? byFolder(standing).get(placeKey(file)) ?? [];
  return reports.filter(({ placed: { facts } }) => !facts.onlyMarkers && facts.partial === null);
}

/**
 * The declared tests that no report lists, found without parsing. A name in any report counts as listed, since tests
 * are inherited and shared.
 */
export function unlistedNames(file: string, today: SourceText, standing: StandingTests): ReadonlySet<string> {
  const reports = standing.byTestFile.size === 0 ? [] : reportsAbout(file, standing);
  const starts = reports.length === 0 ? [] : testStartsOf(file, today);
  if (starts.length === 0) return noNames;
  const { words, text } = listedIn(standing);
  const own =
    standing.passes
      .get(file)
      ?.map(({ test }) => test.name)
      .join('\n') ?? '';
  const isListed = (name: string): boolean =>
    familyOf(file) === 'javascript' ? own.includes(name.trim()) || text.includes(name.trim()) : words.has(name);
  const names = starts.map(({ name }) => name).filter((name) => !isListed(name));
  const sawThisText = (report: TestReport): boolean =>
    !hasFailure(report) && isTodaysCode(file, report.describedText(file), today);
  const hasResults = standing.byTestFile.has(file);
  // A report that could not place all of its tests may have this file's under other names.
  const isClear = hasResults || (names.length === starts.length && reports.every(placesAll));
  return new Set(names.length > 0 && isClear && reports.every(sawThisText) ? names : []);
}

/** A skip construct for each unlisted test, or a single one for a file or suite in which no test was listed. */
export function unlistedConstructs(
  file: string,
  text: SourceText,
  outline: FileOutline,
  names: ReadonlySet<string>,
): OutlinedConstruct[] {
  if (names.size === 0 || outline.constructs.some(({ pattern }) => pattern === 'only')) return [];
  const declared = new Set(testStartsOf(file, text).map(({ name }) => name));
  const tests = outline.tests.filter(({ isSuite, titles }) => !isSuite && declared.has(titles.at(-1) ?? ''));
  const unlisted = tests.filter(
    ({ titles, range, displayName }) =>
      names.has(titles.at(-1) ?? '') &&
      displayName === undefined &&
      !outline.constructs.some(({ scope }) => contains(scope, range)),
  );
  const [first] = unlisted;
  if (first === undefined) return [];
  const constructOn = (test: DeclaredTest, titles = test.titles, scope = test.range): ScopedConstruct => ({
    pattern: 'skip',
    label: text.slice(test.nameRange),
    range: test.nameRange,
    conditional: true,
    reason: reasonFor(file, test),
    neverListed: true,
    titles,
    scope,
    reach: 'none',
  });
  const isWhole = ({ range }: DeclaredTest): boolean => {
    const inside = tests.filter((test) => contains(range, test.range));
    return inside.length > 0 && inside.every((test) => unlisted.includes(test));
  };
  const suites = outline.tests.filter((test) => test.isSuite && isWhole(test));
  const outermost = suites.filter((one) => !suites.some((other) => other !== one && contains(other.range, one.range)));
  const single = unlisted.filter((test) => !outermost.some(({ range }) => contains(range, test.range)));
  // When most of a file is missing and some of it ran, somebody chose the tests by name.
  const isFiltered = unlisted.length > Math.max(tests.length / 2, 3) && outermost.length !== 1;
  const constructs =
    unlisted.length === tests.length && outermost.length + single.length > 1
      ? [constructOn(first, [], { start: 0, end: text.text.length })]
      : [...outermost, ...single].filter(() => !isFiltered).map((test) => constructOn(test));
  return withFingerprints(file, text, { ...outline, constructs }, (one) => conditionByIndent(one, text));
}

function reasonFor(file: string, { isSuite, titles }: DeclaredTest): string {
  return isSuite && file.endsWith('.py') && !titles.at(-1)?.startsWith('Test')
    ? 'pytest collects a class only if its name starts with `Test` or it extends `TestCase`'
    : "the run lists its neighbours but not this, so check the runner's patterns, filters and build conditions";
}

const placeKey = (file: string): string => `${familyOf(file)} ${folderOf(file)}`;

const byFolder = onceForEach(({ byTestFile }: StandingTests) => {
  const groups = groupBy(byTestFile, ([file]) => placeKey(file));
  return new Map([...groups].map(([key, own]) => [key, [...new Set(own.flatMap(([, reports]) => reports))]]));
});

const placesAll = onceForEach(({ reached }: TestReport) => [...reached.keys()].every(isFileKey));
/** A failure may have ended the run early. */
const hasFailure = onceForEach(
  ({ placed: { facts } }: TestReport) =>
    facts.failures.length > 0 || facts.tests.some(({ outcome }) => outcome === 'failed'),
);

const noNames: ReadonlySet<string> = new Set();

const listedIn = onceForEach(({ testReports }: StandingTests) => {
  const names = testReports.flatMap(({ results }) => results.placed.facts.tests.map(({ name }) => name));
  const text = names.join('\n');
  return { words: new Set(text.match(/\w+/g)), text };
});
