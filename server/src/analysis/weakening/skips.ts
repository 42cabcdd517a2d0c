import { groupBy } from '../../base/collections';
import type { SourceText, Span } from '../../base/source-text';
import { excerpt } from '../../base/words';
import { mayHoldSkip } from '../../languages/registry';
import type { AddedReview } from '../../model/evidence';
import type { Finding, Skip } from '../../model/finding';
import { withoutLineFindings } from '../../model/line-finding';
import type { KnownConstruct } from '../../model/outline';
import { RuleMatcher } from '../../reviews/allow-rules';
import { FolderLists } from '../../reviews/folder-lists';
import type { Change, Effects, Weakening } from './change';
import { type PairableTest, isOver, type TestPairs } from './test-pairs';

/** A skip that the allow-list excuses, in the file of its test. */
type Excused = Required<Finding> & { readonly file: string; readonly span: Span };

/** The skips that a change adds, and that the allow-list excuses although nobody has touched an entry for them. */
export async function addedSkips(change: Change, tests: TestPairs, reviews: readonly AddedReview[]): Promise<Effects> {
  const excused = change.evidence.files
    .flatMap(({ findings }) => withoutLineFindings(findings))
    .filter((finding): finding is Excused => finding.review?.source === 'allow-list');
  if (excused.length === 0) return { weakenings: [] };
  const constructs = await addedConstructs(change, tests);
  const testsByFile = groupBy(tests.today, ([test]) => test.changed.file);
  const isReviewedAnew = newEntryMatcher(reviews, change);
  const found = new Map<string, Weakening>();
  for (const { skip, review, file, span } of excused) {
    const cause = skip.constructs.find((site) => constructs.has(`${site.file} ${site.construct.fingerprint}`));
    // A subtest comes after the test that holds it.
    const pair = testsByFile.get(file)?.findLast(([test]) => holds(test, span));
    const isAdded = cause !== undefined || (skip.reported && pair !== undefined && skipsAnew(skip, ...pair));
    if (!isAdded || isReviewedAnew(skip)) continue;
    const text = cause && change.files.text(cause.file);
    const place = text
      ? { file: cause.file, span: text.spanOf(text.trimmedLine(text.lineAt(cause.construct.range.start))) }
      : { file, span };
    const name = cause?.construct.titles.join(' > ') ?? skip.test.slice(file.length + 2);
    found.set(`${place.file} ${place.span.start.line}`, {
      ...place,
      reason: null,
      what: `adds a skip${name === '' ? '' : ` of "${excerpt(name, 120)}"`} that only an older entry in ${review.file} covers`,
      remedy: `Make the test run, or edit the entry at line ${review.line}, or add one for this skip.`,
    });
  }
  return { weakenings: [...found.values()] };
}

/** Each as its file and fingerprint. One that came from another changed file, or whose test was renamed, is not new. */
async function addedConstructs({ changed, syntax, pause }: Change, tests: TestPairs): Promise<Set<string>> {
  type Site = { readonly file: string; readonly construct: KnownConstruct };
  const sitesIn = async (file: string, name: string | null, text: SourceText | null): Promise<Site[]> =>
    name === null || text === null || !mayHoldSkip(name, text.text)
      ? []
      : (await syntax.outline(name, text)).constructs.map((construct) => ({ file, construct }));
  let old: Site[] = [];
  let now: Site[] = [];
  for (const { file, formerly, before, today } of changed) {
    old.push(...(await sitesIn(file, formerly, before)));
    now.push(...(await sitesIn(file, file, today)));
    await pause();
  }
  const pairOff = (keyOf: (site: Site) => string): void => {
    const candidates = groupBy(old, keyOf);
    now = now.filter((site) => candidates.get(keyOf(site))?.pop() === undefined);
    old = [...candidates.values()].flat();
  };
  pairOff(({ file, construct }) => `${file} ${construct.fingerprint}`);
  pairOff(({ construct }) => construct.fingerprint);
  const formerTitles = renamedTitles(tests);
  const unpaired = new Set(now);
  pairOff((site) => {
    const own = [site.file, ...site.construct.titles].join('\n');
    const titles = unpaired.has(site) ? formerTitles.get(own) : own;
    const { label, conditional, code } = site.construct;
    return `${titles} ${label} ${conditional} ${code.replace(/[\s'",]/g, '')}`;
  });
  return new Set(now.map(({ file, construct }) => `${file} ${construct.fingerprint}`));
}

/** Maps the file and titles of each renamed test or suite to its former ones. */
function renamedTitles({ today }: TestPairs): Map<string, string> {
  const former = new Map<string, string>();
  for (const [test, old] of today) {
    for (let cut = 0; old !== undefined && cut < test.site.titles.length; cut++) {
      const [now, then] = [test, old].map(({ changed, site }) =>
        [changed.file, ...site.titles.slice(0, site.titles.length - cut)].join('\n'),
      ) as [string, string];
      if (now !== then) former.set(now, then);
    }
  }
  return former;
}

function holds({ text, site }: PairableTest, { start }: Span): boolean {
  const offset = text.offsetAt(start);
  return site.range.start <= offset && offset < site.range.end;
}

/** A test that is new to a skipped suite, or now asks for the component, or calls the helper, that skips it. */
function skipsAnew({ marker, constructs }: Skip, test: PairableTest, old: PairableTest | undefined): boolean {
  if (old === undefined || (test.isUnderSkip && !old.isUnderSkip)) return true;
  const helpers = constructs.filter(({ construct }) => !isOver(construct, test.site));
  const names = [marker?.component, ...helpers.map(({ construct }) => construct.titles.at(-1))];
  const mentions = ({ words }: PairableTest, name: string): boolean =>
    words.some((word) => word.replace(/["'`]/g, '') === name);
  return names.some((name) => name !== undefined && mentions(test, name) && !mentions(old, name));
}

function newEntryMatcher(reviews: readonly AddedReview[], { policy, files, syntax }: Change): (skip: Skip) => boolean {
  const added = new Set(reviews.map(({ file, line }) => `${file} ${line}`));
  const anyJob = { job: null, required: [], today: new Date().toISOString().slice(0, 10) };
  const matchers = (added.size === 0 ? [] : ['', ...policy.configuredFolders]).map((folder) => {
    const lists = new FolderLists(folder, files, syntax, anyJob);
    const entries = lists.allowList.inForce.filter(({ review }) => added.has(`${review.file} ${review.line}`));
    return { lists, matcher: new RuleMatcher(entries) };
  });
  return (skip) =>
    matchers.some(({ lists, matcher }) => {
      const own = lists.holdsSkip(skip) ? lists.ownSkip(skip) : null;
      return (
        own !== null && (matcher.find(own) ?? own.constructs.find((site) => matcher.findFor(own, site))) !== undefined
      );
    });
}
