import { groupBy } from '../../base/collections';
import { baseName, stemOf } from '../../base/paths';
import { count, excerpt, someOf } from '../../base/words';
import { configFile } from '../../config/keys';
import { isMeasurable } from '../../languages/code';
import { TextMap } from '../../locate/text-map';
import { withoutLineFindings } from '../../model/line-finding';
import { isRealReason, minimumReasonLength } from '../../model/reason';
import { assertionWord } from '../../languages/idle/idle-tests';
import type { ChangedFile } from '../gate/changed-lines';
import { countsOnAnyLine } from '../gate/merge-base';
import { type Change, type Effects, tokensIn, type Weakening } from './change';
import { editedSettings } from './edited-settings';
import type { PairableTest, TestPairs } from './test-pairs';

export function changedTests(pairs: TestPairs, change: Change, commit: string): Effects {
  const { today } = pairs;
  const asserts = ({ words }: PairableTest): boolean =>
    words.some((word) => /^\w+$/.test(word) && assertionWord.test(word));
  const emptied = [...today].flatMap(([test, old]): Weakening[] => {
    if (old === undefined || !asserts(old) || asserts(test)) return [];
    const [span, what] = [test.text.spanOf(test.site.nameRange), `deletes the last assertion of ${nameOf(test)}`];
    return [{ file: test.changed.file, span, what, reason: null, remedy: '', failsBy: 'neither' }];
  });
  const added = [...today.values()].filter((old) => old === undefined).length;
  const lost = lostTests(pairs, change);
  const proof = lostNoKill(change, commit) ? '`unproven prove` found that no kill was lost.' : null;
  const deleted = [...groupBy(lost, ({ changed }) => changed)].flatMap(([changed, own]) =>
    deletions(changed, own, change),
  );
  const withTheirCode = pairs.deleted.filter((test) => !lost.includes(test)).length;
  return {
    weakenings: [...deleted.map((one) => ({ ...one, reason: one.reason ?? proof })), ...emptied],
    better: added === 0 ? [] : [`adds ${count(added, 'test')}`],
    worse: withTheirCode === 0 ? [] : [`deletes ${count(withTheirCode, 'test')} of code that has gone`],
  };
}

/** The tests that are deleted, or whose file no runner takes under its new name, although the code that they use stays. */
export function lostTests({ today, deleted }: TestPairs, change: Change): PairableTest[] {
  const hidden = [...today].flatMap(([test, old]) =>
    old && hides(old.changed.formerly, test.changed.file, change) ? old : [],
  );
  const all = [...deleted, ...hidden];
  const gone = all.length === 0 ? new Set() : goneNames(change);
  const usesGone = ({ words, text, changed }: PairableTest): boolean =>
    words.some((word) => gone.has(word)) ||
    // A whole file of tests may reach its module through a helper of its own.
    (changed.today === null && (text.text.match(/[\w-]+/g) ?? []).some((word) => gone.has(`/${word}`)));
  return all.filter((test) => !usesGone(test));
}

const testFileName = /^test_.*\.py$|_test\.(?:py|go)$|\.(?:test|spec)\.[cm]?[jt]sx?$|(?:^Test\w*|Tests?)\.(?:java|kt)$/;

/** Whether a runner takes the tests under the file's former name, and none does under today's. */
function hides(formerly: string | null, file: string, { evidence }: Change): boolean {
  const isRun = (name: string): boolean => testFileName.test(baseName(name));
  return isRun(formerly ?? file) && !isRun(file) && !evidence.filesWithResults?.has(file);
}

/** The names that the product code no longer has anywhere, and after a `/` those of its deleted files. */
function goneNames({ changed }: Change): Set<string> {
  const gone = new Set<string>();
  for (const { file, formerly, before, today } of changed) {
    if (before === null || !isMeasurable(formerly ?? file)) continue;
    if (today === null) gone.add(`/${stemOf(file)}`);
    for (const [, name = '', method = ''] of before.text.matchAll(declaration))
      if (!today?.text.includes(name + method)) gone.add(name + method);
  }
  for (const { file, today } of changed)
    if (today && isMeasurable(file)) for (const name of tokensIn(file, today.text)) gone.delete(name);
  return gone;
}

const declaration =
  /\b(?:function\*?|def|class|fn|func(?: \([^)]*\))?|struct|enum|trait|interface|type|export (?:const|let|var)) +([\p{L}_$][\w$]*)|([\w$]+)\([^()]*\)[^;=(){}]*\{/gu;

/** Whether a run on this very change has tested all that it put in doubt, and found every kill still there. */
function lostNoKill({ evidence }: Change, commit: string): boolean {
  if (!evidence.runs?.provedSince.includes(commit)) return false;
  return evidence.files.every(({ findings }) =>
    withoutLineFindings(findings).every((one) => !one.mutant || one.state !== 'open' || !countsOnAnyLine(one, commit)),
  );
}

function deletions(
  { file, formerly, before, today }: ChangedFile,
  tests: readonly PairableTest[],
  change: Change,
): Weakening[] {
  const inSettings = editedSettings(configFile, change).reasonNaming(formerly ?? file);
  const remedyAt = (where: string): string =>
    `The code that it tests is still there. Restore the test, show with \`unproven prove\` that no kill is lost, or give a reason of ${minimumReasonLength} characters or more in a new comment ${where}.`;
  if (before === null || today === null || hides(formerly, file, change)) {
    const deed = today === null ? `deletes ${file}` : `renames ${formerly} to ${file}, a name that no runner takes`;
    const what = `${deed}, with ${count(tests.length, 'test')}: ${someOf(tests.map(nameOf))}`;
    return [
      { file, span: null, what, reason: inSettings, remedy: remedyAt(`in ${configFile} that names ${formerly}`) },
    ];
  }
  const map = new TextMap(file, before, today);
  return tests.map((test) => {
    const line = today.lineAt(map.range(test.site.range).range.start);
    const comments = [line - 2, line - 1, line, line + 1].flatMap((at) => {
      const words = /^\s*(?:\/\/|#|\/\*)\s*(.*)/.exec(today.lineText(at))?.[1];
      // A test that is commented out is no reason for its own removal.
      return words === undefined || before.text.includes(words.trim()) ? [] : words;
    });
    return {
      file,
      span: today.spanOf(today.trimmedLine(line)),
      what: `deletes the test ${nameOf(test)}`,
      reason: isRealReason(comments.join(' ')) ? comments.join(' ') : inSettings,
      remedy: remedyAt('at this place'),
    };
  });
}

function nameOf({ site }: PairableTest): string {
  return `"${excerpt(site.titles.join(' > '), 120)}"`;
}
