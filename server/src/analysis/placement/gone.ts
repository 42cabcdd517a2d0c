// What git shows of the files that a report names and the project no longer has.
import { onceForEach } from '../../base/collections';
import { baseName, normalisePath } from '../../base/paths';
import { familyOf, mayHoldTests, pathOfTest } from '../../languages/code';
import type { ChangesSinceCommit, Revision } from '../../model/report';
import { isDependency } from '../../toolchains/layout';
import { isFileKey, type StandingReport } from '../skips/test-report';
import { unmatchedByPath } from './scope';

export function deletedSince(revision: Revision | null, path: string): boolean {
  const endsWith = (long: string, short: string): boolean => `/${long}`.endsWith(`/${short}`);
  return revision?.changes?.deleted.some((file) => endsWith(path, file) || endsWith(file, path)) ?? false;
}

/** Whether no file of the same language has been added since, so that the deleted file cannot have been renamed. */
export function isGoneForGood(revision: Revision | null, path: string): boolean {
  const extension = /\.[^.]*$/.exec(baseName(path))?.[0] ?? '';
  const kind = kindOf(path);
  const isOfItsKind = (file: string): boolean => (kind === null ? file.endsWith(extension) : kindOf(file) === kind);
  return revision?.changes?.added.some(isOfItsKind) === false;
}

/** Code moves between the languages of one kind, as from JavaScript to TypeScript or from Java to Kotlin. */
function kindOf(file: string): string | null {
  return /\.(?:kt|scala|groovy)$/.test(file) ? 'java' : familyOf(file);
}

/**
 * Whether a report speaks for a file of tests that is no longer there. Tests that macros or templates make have no file
 * either, so one without a path counts only where git has its name in a deleted file.
 */
export function ranDeletedTests({ results, tests }: StandingReport, revision: Revision | null): boolean {
  const lost = [...results.reached].filter(([key]) => !isFileKey(key)).flatMap(([, own]) => own);
  if (lost.length === 0) return false;
  const standing = new Set(tests);
  const oldTests = revision?.changes ? deletedTests(revision.changes) : [];
  return lost.some((test) => {
    if (!standing.has(test)) return false;
    const path = pathOfTest(test);
    if (path !== null)
      return unmatchedByPath(results.placed).get(path)?.candidates.length === 0 && !isDependency(normalisePath(path));
    const name =
      (test.titles?.at(-1) ?? test.name)
        .split('::')
        .at(-1)
        ?.replace(/[/[(].*/, '') ?? '';
    return name !== '' && oldTests.some(({ text }) => text.includes(name));
  });
}

const deletedTests = onceForEach(({ deleted, texts }: ChangesSinceCommit) =>
  deleted.flatMap((file) => {
    const old = texts.get(file);
    return old && mayHoldTests(file, old.text) ? old : [];
  }),
);
