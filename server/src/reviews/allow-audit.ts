import { excerpt } from '../base/words';
import { rangeOf } from '../config/toml';
import type { Exception } from '../model/evidence';
import type { ReviewProblem, Skip } from '../model/finding';
import type { AllowEntry, AllowList, Rule } from './allow-list';
import type { DeadRules } from './dead-rules';
import { deadEntry, entryProblem } from './list-checks';
import { editFix } from './list-edits';
import type { Field } from './list-file';

const renewalDays = 90;

export async function auditAllowList(
  list: AllowList,
  deadRules: DeadRules,
  skips: readonly Skip[],
): Promise<{ exceptions: Exception[]; problems: ReviewProblem[] }> {
  const exceptions: Exception[] = [];
  const problems = [...list.invalid];
  // Most entries are the first to cover some skip, and need no closer look.
  const inUse = new Set(skips.map((skip) => list.judge(skip)));
  for (const allowed of list.entries) {
    if (allowed.expired) {
      problems.push(expiredEntry(allowed, list.policy.today));
      continue;
    }
    const cause = inUse.has(allowed.review) ? null : await deadRules.whyDead(allowed.rule, skips);
    if (cause === null) exceptions.push({ subject: subjectOf(allowed.rule), review: allowed.review });
    else problems.push(deadEntry(allowed.entry, cause));
  }
  return { exceptions, problems };
}

function expiredEntry({ entry }: AllowEntry, today: string): ReviewProblem {
  const { node, value } = entry.fields.get('expires') as Field;
  const renewed = new Date(Date.parse(today) + renewalDays * 86_400_000).toISOString().slice(0, 10);
  return entryProblem(
    entry,
    rangeOf(node),
    `This entry expired on ${value as string} and excuses nothing. Make its tests run and remove it, or renew it.`,
    editFix(`Renew until ${renewed}`, entry, { ...rangeOf(node.value), text: `"${renewed}"` }),
  );
}

function subjectOf(rule: Rule): string {
  if ('path' in rule) return excerpt(`${rule.pattern} in ${rule.path}`, 120);
  return excerpt(rule.test === '*' ? `every skip for ${rule.component}` : `${rule.test} (${rule.component})`, 120);
}
