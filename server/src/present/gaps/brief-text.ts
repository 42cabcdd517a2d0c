import { groupBy } from '../../base/collections';
import { count, excerpt } from '../../base/words';
import { isMutantFinding, placeOf } from '../../model/findings';
import { firstLineOf } from '../../model/line-finding';
import { shortChange } from '../change-words';
import { mutantDiff } from '../mutant-diff';
import { plainLines } from '../outputs/plain-text';
import { type Brief, type BriefEntry, type Briefs, findingsLeftOut, shownLines } from './brief';
import { clippedLine } from './context';
import { hitsIn } from './file-facts';
import { needsTest } from './gaps';
import { adviceOf, messageOfEntry, whyOf } from './words';

/** The text of `unproven explain` and of "Copy Test Brief". */
export function briefsText({ briefs, more, otherFailures }: Briefs): string {
  const leads = briefs.flatMap(({ entries }) => entries.map(({ findings: [lead] }) => lead));
  const mutants = leads.filter((lead) => isMutantFinding(lead) && lead.state === 'open');
  const current = mutants.find(({ outdated }) => !outdated);
  const examples = new Set<string>();
  const closing = [
    ...(briefs.length === 0 && more === 0 ? ['There is no gap to close.'] : []),
    ...(current === undefined
      ? []
      : [
          'A new test must pass on the code as it is and fail with the change. Leave the code under test alone.',
          `Check each mutant by its id, as in \`unproven retest ${current.id}\`. One that no input can tell apart is for \`unproven mark\`.`,
        ]),
    ...(mutants.some(({ outdated }) => outdated) ? ['For what is outdated, run the mutation tool again first.'] : []),
    ...(otherFailures.length === 0
      ? []
      : [`The gate also fails for this: ${otherFailures.join(', ')}. \`unproven check\` has the detail.`]),
    ...(more === 0
      ? []
      : [`${count(more, 'more gap remains', 'more gaps remain')}. Name a path, or give --limit N, to see more.`]),
  ];
  return [...briefs.flatMap((brief) => paragraphs(brief, examples)), closing]
    .filter((lines) => lines.length > 0)
    .map(plainLines)
    .join('\n');
}

/** `examples` holds the headings of the test code that an earlier gap has shown. */
function paragraphs(brief: Brief, examples: Set<string>): string[][] {
  const { gap, entries, example } = brief;
  const { file, within, lines } = gap;
  const place = file === null ? 'No place in the source' : `${file}${lines === null ? '' : `:${lines.first}`}`;
  const name = within === null ? '' : `, ${within.isTest ? 'test' : 'function'} \`${excerpt(within.name, 120)}\``;
  const leftOut = findingsLeftOut(brief);
  const once = (heading: string, code: string): string[] => {
    const isNew = code !== '' && !examples.has(heading);
    examples.add(heading);
    return isNew ? [heading, ...indented(code)] : [];
  };
  // One test reaches all the mutants of a line, so the first of them stands for the others.
  const alike = groupBy(entries, (entry) => (entry.unreached ? firstLineOf(entry.findings[0]) : entry));
  const unreached = entries.filter((entry) => entry.unreached || entry.findings[0].kind === 'uncovered');
  return [
    [`== ${place}${name}`, whyOf(gap)],
    sourceLines(brief),
    // All unreached code gets the same advice, so it is printed only once.
    ...[...alike.values()].flatMap(([entry, ...others]) => {
      if (entry === undefined) return [];
      const withAdvice = !unreached.includes(entry) || entry === unreached[0];
      return [[...entryLines(entry, brief, withAdvice), ...others.map(besideLine)]];
    }),
    leftOut === 0
      ? []
      : [`${count(leftOut, 'more finding')} here: \`unproven explain ${gap.entries[0].findings[0].id}\` has all.`],
    testLines(brief),
    example === null ? [] : once(`A test to follow, ${example.file}:${example.line}:`, example.source),
    example === null ? [] : once(`${example.file} imports:`, example.imports),
  ];
}

function sourceLines(brief: Brief): string[] {
  const { text, coverage } = brief.facts;
  if (text === null) return [];
  const shown = [...new Set([...brief.definitions, ...shownLines(brief)])].sort((a, b) => a - b);
  const width = String(shown.at(-1)).length;
  const neverRan = (line: number): boolean => coverage !== null && hitsIn(coverage, line, line)[0] === 0;
  const rows = shown.flatMap((line, at) => [
    ...(line > (shown[at - 1] ?? line) + 1 ? [`  ${'…'.padStart(width)}`] : []),
    `  ${String(line).padStart(width)} ${neverRan(line) ? '!' : '|'} ${clippedLine(text, line)}`.trimEnd(),
  ]);
  return shown.some(neverRan) ? [...rows, '  (! marks a line that no test ran)'] : rows;
}

function entryLines(entry: BriefEntry, { facts }: Brief, withAdvice: boolean): string[] {
  const [lead] = entry.findings;
  const { id, kind, mutant, span, baselined = false, skip } = lead;
  const diff = mutant === undefined ? null : mutantDiff(mutant, facts.text, 8);
  const cause = skip?.constructs[0];
  const notes = [
    span === null ? placeOf(lead) : `line ${firstLineOf(lead)}`,
    entry.unreached && kind === 'survivor' ? 'survivor, unreached' : kind,
    lead.old === true ? 'old' : baselined ? 'baselined' : '',
    `id ${id}`,
  ];
  return [
    `${notes.filter((note) => note !== '').join(', ')}: ${messageOfEntry(entry)}`,
    ...(diff === null ? [] : indented(diff)),
    ...(cause === undefined || cause.file === lead.file ? [] : [`  The skip is in ${cause.file}.`]),
    ...(withAdvice ? [`  ${adviceOf(lead, entry.unreached)}`] : []),
  ];
}

function besideLine({ findings: [{ id, mutant }] }: BriefEntry): string {
  return `  Also unreached here, id ${id}: ${mutant === undefined ? '' : shortChange(mutant)}`;
}

const mostTests = 5;

function testLines({ entries, nearestTestFile, gap }: Brief): string[] {
  const tests = [
    ...groupBy(
      entries.flatMap((entry) => entry.tests),
      ({ name, file }) => `${file} ${name}`,
    ).values(),
  ].flatMap(([test]) => test ?? []);
  if (nearestTestFile !== null)
    return [`No report names a test that runs this. The nearest tests are in ${nearestTestFile}.`];
  if (tests.length === 0)
    return !needsTest(gap)
      ? []
      : ['No report names a test that runs this, and the project has no test file in this language yet.'];
  const listed = tests.slice(0, mostTests);
  const total = entries.reduce((most, { testCount }) => Math.max(most, testCount), tests.length);
  return [
    'Tests that run this code today:',
    ...listed.map(
      ({ name, file, line }) =>
        `  ${excerpt(name, 120)}${file === null ? '' : ` (${file}${line === null ? '' : `:${line}`})`}`,
    ),
    ...(total > listed.length ? [`  and at least ${total - listed.length} more`] : []),
  ];
}

function indented(text: string): string[] {
  return text.split('\n').map((line) => `  ${line}`.trimEnd());
}
