import { badNewsNouns } from '../analysis/account';
import { groupBy, sum } from '../base/collections';
import { count } from '../base/words';
import type { SetAside, SetAsideReason } from '../model/evidence';

const reasonWords: Readonly<Record<SetAsideReason, string>> = {
  'newer-run': 'replaced by a newer run',
  ignore: 'named in `ignore`',
  exclude: 'named in `exclude`',
  'test-code': 'in test code, by `exclude_tests`',
  gone: 'in a file that is gone',
  generated: 'in generated code',
  dependency: 'in a dependency',
  'other-package': 'in another package',
};

/** A phrase for each reason: `1 failed test and 3 survivors replaced by a newer run`. */
export function setAsidePhrases(setAside: readonly SetAside[]): string[] {
  return [...groupBy(setAside, ({ reason }) => reason)].map(([reason, entries]) => {
    const amounts = [...groupBy(entries, ({ what }) => what)].map(([what, alike]) =>
      count(
        sum(alike, (entry) => entry.count),
        what === 'report' ? 'report' : badNewsNouns[what],
      ),
    );
    return `${amounts.join(' and ')} ${reasonWords[reason]}`;
  });
}

/** Each report that has something set aside, and under it each file. */
export function setAsideDetail(setAside: readonly SetAside[]): string[] {
  return [...groupBy(setAside, ({ report }) => report)].flatMap(([report, entries]) => [
    `  ${report}`,
    ...[...groupBy(entries, ({ path }) => path)].map(
      ([path, own]) => `    ${path === null ? '' : `${path}: `}${setAsidePhrases(own).join('; ')}`,
    ),
  ]);
}
