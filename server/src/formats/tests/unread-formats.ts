import type { ReadResult, ReportSource } from '../format';
import { hasKey } from '../input/json-keys';
import { rootElement } from '../input/xml';

interface UnreadFormat {
  readonly name: string;
  /** How to get a report that we do read. */
  readonly remedy: string;
  recognises(head: string, source: ReportSource): boolean;
}

const hasRoot = (head: string, name: string): boolean => rootElement(head)?.name === name;
const asJunit = 'Have the runner write JUnit XML';

const unreadFormats: readonly UnreadFormat[] = [
  {
    name: "NUnit 2's XML",
    remedy: 'Have the runner write NUnit 3 XML, TRX or JUnit XML',
    recognises: (head) => hasRoot(head, 'test-results'),
  },
  {
    name: "TestNG's XML",
    remedy: asJunit,
    // Surefire writes the same tests beside it.
    recognises: (head, source) => hasRoot(head, 'testng-results') && source.sibling('TEST-TestSuite.xml') === null,
  },
  { name: "Robot Framework's XML", remedy: 'Run robot with `--xunit`', recognises: (head) => hasRoot(head, 'robot') },
  { name: "Catch2's XML", remedy: asJunit, recognises: (head) => hasRoot(head, 'Catch2TestRun') },
  { name: "Boost.Test's XML", remedy: asJunit, recognises: (head) => hasRoot(head, 'TestLog') },
  {
    name: "CTest's XML",
    remedy: 'Run ctest with `--output-junit`',
    recognises: (head) => hasRoot(head, 'Site') && head.includes('<Testing>'),
  },
  { name: 'TAP', remedy: asJunit, recognises: (head) => /^(?:TAP version \d+|1\.\.\d+\r?\n(?:not )?ok\b)/.test(head) },
  {
    name: "mocha's JSON",
    remedy: 'Run mocha with `--reporter xunit`',
    recognises: (head) => hasKey(head, 1, 'stats') && hasKey(head, 2, 'passes'),
  },
  {
    name: "RSpec's JSON",
    remedy: 'Run rspec with `--format RspecJunitFormatter`',
    recognises: (head) =>
      hasKey(head, 1, 'examples') && (hasKey(head, 3, 'full_description') || hasKey(head, 1, 'summary_line')),
  },
  {
    name: "Cucumber's JSON",
    remedy: 'Run Cucumber with the format `junit`',
    recognises: (head) => head.startsWith('[') && hasKey(head, 2, 'elements') && hasKey(head, 4, 'steps'),
  },
  {
    name: "Dart's JSON",
    remedy: 'Convert it to JUnit XML',
    recognises: (head) => /^\{"protocolVersion":"[\d.]+","runnerVersion":/m.test(head),
  },
  {
    name: "libtest's JSON",
    remedy: 'Keep the plain output of `cargo test`, or use nextest',
    recognises: (head) => /^\{ ?"type": ?"suite", ?"event": ?"started"/m.test(head),
  },
];

/** What to tell the user of a test report that we know and do not read, since its failures and skips go unseen. */
export function unreadTestReport(head: string, source: ReportSource): ReadResult | null {
  const format = unreadFormats.find((one) => one.recognises(head, source));
  if (format === undefined) return null;
  const message = `it is a test report in ${format.name}, which Unproven does not read, so its failures and skips do not count. ${format.remedy}, or add it to \`ignore\``;
  return { status: 'other', message, kind: 'tests' };
}
