import { excerpt } from '../base/words';
import type { Exception } from '../model/evidence';
import type { Fix, Review, ReviewProblem, Skip } from '../model/finding';
import type { AllowEntry, AllowList } from './allow-list';
import { append, groupBy } from '../base/collections';
import { eachInTurns, type Pause } from '../base/pause';
import { hasSameHolder, isOfConstruct } from '../languages/fingerprints';
import { constructFileOf, type ConstructSite, type Rule } from './allow-rules';
import type { DeadRules } from './dead-rules';
import { deadEntry, entryProblem } from './list-checks';
import { editFix } from './list-edits';
import { type Entry, rangesOf, stringIn } from './list-file';
import { renamedFields } from './renames';

const renewalDays = 90;

export async function auditAllowList(
  list: AllowList,
  deadRules: DeadRules,
  skips: readonly Skip[],
  pause: Pause,
): Promise<{ exceptions: Exception[]; problems: ReviewProblem[] }> {
  const exceptions: Exception[] = [];
  const problems = [...list.invalid];
  // An entry that is the first match of some skip is in use. Most are, and they need no search of the source.
  const inUse = new Map<Review | null, Skip[]>();
  await eachInTurns(skips, pause, (skip) => append(inUse, list.judge(skip), skip));
  const open = new Set(inUse.get(null));
  const hasLapsed = lapseTest(skips, (skip) => open.has(skip));
  for (const allowed of list.entries) {
    const turn = pause();
    if (turn !== undefined) await turn;
    if (allowed.expired) {
      problems.push(expiredEntry(allowed, list.policy.today));
      continue;
    }
    if (!inUse.has(allowed.review) && hasLapsed(allowed.rule)) {
      const message =
        'This entry has lapsed and excuses nothing: the construct or its condition has changed since the review. Review the skip again, or remove the entry.';
      problems.push(entryProblem(allowed.entry, allowed.entry.header, message));
      continue;
    }
    const job = allowed.review.runsForReal?.trim() ?? '';
    const unrun = inUse.get(allowed.review)?.find(({ jobs }) => jobs?.all.includes(job) && !jobs.ranIn.includes(job));
    if (unrun !== undefined) {
      const message = `This entry says that "${excerpt(unrun.test, 160)}" runs in the job ${excerpt(job)}, and it did not run and pass there. Make it run there, or correct \`runs_for_real\`.`;
      problems.push(entryProblem(allowed.entry, rangesOf(allowed.entry, 'runs_for_real').pair, message));
      continue;
    }
    const cause = inUse.has(allowed.review) ? null : await deadRules.whyDead(allowed.rule, skips);
    if (cause === null)
      exceptions.push({ subject: subjectOf(allowed), review: allowed.review, about: aboutOf(allowed) });
    else
      problems.push(deadEntry(allowed.entry, cause, movesOf(allowed.entry, deadRules.namesakesOfGone(allowed.rule))));
  }
  return { exceptions, problems };
}

/**
 * A rule has lapsed when its fingerprinted construct is gone and an open skip has a different construct on the same
 * test, suite or helper.
 */
export function lapseTest(skips: readonly Skip[], isOpen: (skip: Skip) => boolean): (rule: Rule) => boolean {
  const byFile = (some: readonly Skip[]): Map<string, ConstructSite[]> =>
    groupBy(
      some.flatMap(({ constructs }) => constructs),
      ({ file }) => file,
    );
  const [all, open] = [byFile(skips), byFile(skips.filter(isOpen))];
  return (rule) => {
    const { fingerprint = '' } = rule;
    if (!isOfConstruct(fingerprint)) return false;
    const file = constructFileOf(rule);
    if (all.get(file)?.some(({ construct }) => construct.fingerprint === fingerprint) === true) return false;
    return open.get(file)?.some(({ construct }) => hasSameHolder(construct.fingerprint, fingerprint)) ?? false;
  };
}

function movesOf(entry: Entry, [from, ...namesakes]: readonly string[]): Fix[] {
  return namesakes.map((to) =>
    editFix(`Keep the entry for ${to}`, entry, ...renamedFields(entry, (path) => (path === from ? to : null))),
  );
}

function expiredEntry({ entry }: AllowEntry, today: string): ReviewProblem {
  const { pair, value } = rangesOf(entry, 'expires');
  const renewed = new Date(Date.parse(today) + renewalDays * 86_400_000).toISOString().slice(0, 10);
  return entryProblem(
    entry,
    pair,
    `This entry expired on ${stringIn(entry, 'expires') as string} and excuses nothing. Make its tests run and remove it, or renew it.`,
    editFix(`Renew until ${renewed}`, entry, { ...value, text: `"${renewed}"` }),
  );
}

function aboutOf({ rule, entry }: AllowEntry): Exception['about'] {
  if ('path' in rule) return { file: rule.path, what: stringIn(entry, 'construct') ?? 'Several skips' };
  const at = rule.test.indexOf('::');
  return at < 0 ? undefined : { file: rule.test.slice(0, at), what: rule.test.slice(at + 2) };
}

function subjectOf({ rule, entry }: AllowEntry): string {
  if ('path' in rule)
    return excerpt(
      `${stringIn(entry, 'construct') ?? (rule.onlyConditional ? 'conditional skips' : rule.pattern)} in ${rule.path}`,
      120,
    );
  return excerpt(rule.test === '*' ? `every skip for ${rule.component}` : `${rule.test} (${rule.component})`, 120);
}
