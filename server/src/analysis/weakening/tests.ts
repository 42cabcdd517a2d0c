import { groupBy } from '../../base/collections';
import type { Span } from '../../base/source-text';
import { count, excerpt, someOf } from '../../base/words';
import { TextMap } from '../../locate/text-map';
import type { ChangedFile } from '../gate/changed-lines';
import type { Effects, Weakening } from './change';
import type { ChangedTest, TestPairs } from './test-pairs';

/** A word that can fail a test in one of our languages, or that names a helper which probably does. */
const assertion =
  /^_*(?:\w+_)?(?:assert|expect|verify|check|ensure|should|must|require)|^(?:raises|warns|throws?|raise|panic|unwrap|fail|ok|is|Then|(?:Error|Fatal)f?|FailNow)$|equal|Snapshot$/i;

/** Deleting a test is often right, and no comment can stand where it was, so these only warn. */
const warning = { reason: null, remedy: '', failsBy: 'neither' } as const;

export function changedTests({ today, deleted }: TestPairs): Effects {
  const asserts = ({ words }: ChangedTest): boolean => words.some((word) => /^\w+$/.test(word) && assertion.test(word));
  const emptied = [...today].flatMap(([test, old]): Weakening[] => {
    if (old === undefined || !asserts(old) || asserts(test)) return [];
    const span = test.text.spanOf(test.site.nameRange);
    return [{ ...warning, file: test.changed.file, span, what: `deletes the last assertion of ${nameOf(test)}` }];
  });
  const added = [...today.values()].filter((old) => old === undefined).length;
  return {
    weakenings: [
      ...[...groupBy(deleted, ({ changed }) => changed)].flatMap(([changed, own]) => deletions(changed, own)),
      ...emptied,
    ],
    better: added === 0 ? [] : [`adds ${count(added, 'test')}`],
  };
}

function deletions({ file, before, today }: ChangedFile, tests: readonly ChangedTest[]): Weakening[] {
  if (before === null || today === null) {
    const what = `deletes ${file}, with ${count(tests.length, 'test')}: ${someOf(tests.map(nameOf))}`;
    return [{ ...warning, file, span: null, what }];
  }
  const map = new TextMap(file, before, today);
  const whereWas = ({ site }: ChangedTest): Span =>
    today.spanOf(today.trimmedLine(today.lineAt(map.range(site.range).range.start)));
  return tests.map((test) => ({ ...warning, file, span: whereWas(test), what: `deletes the test ${nameOf(test)}` }));
}

function nameOf({ site }: ChangedTest): string {
  return `"${excerpt(site.titles.join(' > '), 120)}"`;
}
