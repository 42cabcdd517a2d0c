import { IdSource, stableHash } from '../../base/hash';
import type { Range, SourceText } from '../../base/source-text';
import { excerpt, sentence } from '../../base/words';
import type { FileOutline } from '../../languages/language';
import { overlap } from '../../languages/nodes';
import type { Finding, Skip } from '../../model/finding';
import { newFinding } from '../../model/findings';
import type { ConstructInFile, KnownConstruct, SkipConstruct } from '../../model/outline';
import type { Report } from '../../model/report';
import type { HeldSkip } from '../../reviews/folder-lists';
import type { ReviewedLists } from '../../reviews/reviewed-lists';
import type { Placement } from '../placement/placement';
import { mapToToday } from '../placement/report-index';
import { jobsOfConstructs, jobsOfReported, jobsSentence, ranElsewhere } from './jobs';
import type { StandingSkip, StandingTests } from './standing-tests';
import { isTodaysCode, unplacedKey } from './test-report';
import { unlistedConstructs, unlistedNames } from './unlisted-tests';

export interface FileSkips {
  readonly findings: readonly Finding[];
  readonly notices: readonly Finding[];
  readonly outdatedReports: readonly Report[];
}

/** The skips that reports place in a file, and the constructs in `outline` that none of them accounts for. */
export function skipsInFile(
  file: string,
  today: SourceText,
  outline: FileOutline | null,
  { skips: standing, policy, surroundings }: Placement,
  lists: ReviewedLists,
): FileSkips {
  const passes = standing.passes.get(file) ?? [];
  const findings: Finding[] = [];
  const notices: Finding[] = [];
  const outdatedReports = new Set<Report>();
  const moved = ({ results }: StandingSkip, range: Range, within = file): { range: Range; changed: boolean } => {
    const target = within === file ? today : surroundings.files.text(within);
    const { text, certain } = results.describedText(within) ?? { text: target, certain: false };
    const map = text && target && mapToToday(within, text, target);
    const now = map?.range(range) ?? { range, changed: false };
    return { range: now.range, changed: now.changed || !certain };
  };
  // A pass says nothing of a construct that was added or widened after it.
  const passedInOtherJob = (skip: Skip): boolean =>
    policy.trustsOtherJobs(file) &&
    ranElsewhere(skip) &&
    (standing.byTestFile.get(file) ?? []).every((results) => isTodaysCode(file, results.describedText(file), today));

  for (const reported of standing.byFile.get(file) ?? []) {
    if ('unplaced' in reported.place) continue;
    const { test, example } = reported.place;
    const { range, changed } = moved(reported, reported.place.range);
    let gone = false;
    const constructs = reported.place.constructs.map((own) => {
      const now = moved(reported, own.construct.range, own.file);
      if (own.file !== file) return withRange(own, now.range);
      gone ||= now.changed;
      // It is today's condition that a review must hold for.
      const today = outline?.constructs.find((construct) => overlap(construct.range, now.range));
      return { file, construct: today ?? { ...own.construct, range: now.range } };
    });
    const reason =
      reported.test.reason ?? constructs.find(({ construct }) => construct.reason !== null)?.construct.reason ?? null;
    const jobs = jobsOfReported(reported.records, passes, standing.jobs);
    const skip = withRequirement(
      { test, marker: reported.test.marker, reason, reported: true, constructs, example, jobs },
      lists,
    );
    const { placed } = reported.results;
    const titles = test.slice(file.length + 2);
    if (changed || gone) outdatedReports.add(placed.report);
    findings.push(
      newFinding({
        id: stableHash('skip', placed.formerNameOf(file), titles, skip.marker?.component ?? ''),
        kind: 'skip',
        file,
        span: today.spanOf(range),
        outdated: changed || gone,
        advisory: passedInOtherJob(skip),
        message: didNotRun(titles === '' ? file : titles, skip) + jobsSentence(skip),
        report: placed.report.path,
        skip,
        review: lists.judgeSkip(skip) ?? undefined,
      }),
    );
  }

  const accounted = (standing.byConstructFile.get(file) ?? []).flatMap((reported) => {
    const { place } = reported;
    if ('unplaced' in place) return [];
    const own = place.constructs.filter((site) => site.file === file);
    // A skip in another file accounts for a helper's construct only while its fingerprint is unchanged.
    return own.map(({ construct }) => ({
      range: moved(reported, construct.range).range,
      fingerprint: place.file === file ? null : construct.fingerprint,
    }));
  });
  const isAccounted = ({ range, fingerprint }: KnownConstruct): boolean =>
    accounted.some((other) => overlap(other.range, range) && (other.fingerprint ?? fingerprint) === fingerprint);
  const jobsOf = outline === null ? null : jobsOfConstructs({ file, text: today, outline }, passes, standing.jobs);
  const taken = new Set(findings.map(({ id }) => id));
  const inSource = outline === null || outline.printsMarker ? [] : outline.constructs;
  const unlisted =
    outline === null ? [] : unlistedConstructs(file, today, outline, unlistedNames(file, today, standing));
  for (const construct of [...inSource, ...unlisted]) {
    const { range, reason, label } = construct;
    if (isAccounted(construct)) continue;
    const test = file + construct.holder;
    // Made like a reported skip's id, so that a construct keeps it when a report comes to name its test.
    let id = stableHash('skip', file, test.slice(file.length + 2), '');
    while (taken.has(id)) id = stableHash(id, label);
    taken.add(id);
    const jobs = construct.neverListed ? undefined : jobsOf?.(construct);
    const skip: Skip = { test, marker: null, reason, reported: false, constructs: [{ file, construct }], jobs };
    const isNotice = construct.conditional && !construct.neverListed && !lists.hasAllowListFor(file);
    const advisory = isNotice || (construct.neverListed === true && construct.conditional) || passedInOtherJob(skip);
    const span = today.spanOf({
      start: range.start,
      end: Math.min(range.end, today.lineEnd(today.lineAt(range.start))),
    });
    const review = lists.judgeSkip(skip) ?? undefined;
    const message = canSkip(construct) + jobsSentence(skip);
    (isNotice ? notices : findings).push(newFinding({ id, kind: 'skip', file, span, advisory, message, skip, review }));
  }
  return { findings, notices, outdatedReports: [...outdatedReports] };
}

export function unplacedSkips({ unplaced, passes, jobs: all }: StandingTests, lists: ReviewedLists): Finding[] {
  const ids = new IdSource();
  return unplaced.map(({ test, place, results, records }) => {
    const { name, marker, reason } = test;
    const jobs = jobsOfReported(records, passes.get(unplacedKey(test)) ?? [], all);
    const held = { test: name, marker, reason, reported: true, constructs: [], jobs, report: results.report.path };
    const skip = withRequirement(held, lists);
    return newFinding({
      id: ids.next('skip', test.group ?? '', test.name, test.marker?.component ?? ''),
      kind: 'skip',
      file: null,
      span: null,
      message: `${didNotRun(test.name, skip)}${jobsSentence(skip)} ${'unplaced' in place ? place.unplaced : ''}`.trim(),
      report: results.placed.report.path,
      skip,
      review: lists.judgeSkip(skip) ?? undefined,
    });
  });
}

/** Returns the same object if the range is unchanged, since skips are grouped by the identity of their construct. */
function withRange(site: ConstructInFile, range: Range): ConstructInFile {
  const { start, end } = site.construct.range;
  return start === range.start && end === range.end ? site : { ...site, construct: { ...site.construct, range } };
}

function withRequirement(skip: HeldSkip, lists: ReviewedLists): HeldSkip {
  return lists.isRequired(skip) ? { ...skip, required: true } : skip;
}

function didNotRun(name: string, { marker, reason }: Skip): string {
  return `"${excerpt(name, 160)}" did not run${marker === null ? '' : ` without ${excerpt(marker.component)}`}${because(reason)}`;
}

function canSkip({ label, titles, conditional, pattern, reason, neverListed }: SkipConstruct): string {
  const name = titles.length === 0 ? null : `"${excerpt(titles.join(' > '), 160)}"`;
  if (neverListed) return `${name ?? 'The tests of this file'} never ran${because(reason)}`;
  if (pattern === 'only') return `\`${label}\` keeps the other tests of this file from running.`;
  const subject = name ?? (label.includes('collect') ? 'files of tests' : 'the tests of this file');
  return `\`${excerpt(label)}\` ${conditional ? 'can keep' : 'keeps'} ${subject} from running${because(reason)}`;
}

/** The end of a sentence about a skip. */
export function because(reason: string | null): string {
  const text = excerpt(reason ?? '', 200);
  return text === '' ? '.' : `: ${sentence(text)}`;
}
