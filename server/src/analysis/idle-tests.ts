// Findings of the kind `idle-test`: tests that assert nothing, and tests that killed no mutant in a trial.
import { IdSource } from '../base/hash';
import type { SourceText } from '../base/source-text';
import { count, excerpt, someOf } from '../base/words';
import { type IdleTest, idleTestsOf, mayHoldIdleTest, onlyHasToRun } from '../languages/idle/idle-tests';
import type { Finding } from '../model/finding';
import { newFinding } from '../model/findings';
import { resultsFolder, type TestVerdict } from '../model/results';
import { codeOfTests } from '../results/test-files';
import { currentVerdict } from '../results/test-verdicts';
import type { KeptResults } from './mutants/stored-mutants';
import type { Surroundings } from './surroundings';

const causes: Readonly<Record<IdleTest['cause'], string>> = {
  empty: 'is empty, so it always passes',
  'no-assertion': 'has no assertion, so it passes whatever the code returns',
  'always-true': 'asserts only what is always true',
};

/** The tests of a file that trials found idle, the newest first. Each may be out of date. */
export function idleVerdictsIn(file: string, kept: KeptResults | null): TestVerdict[] {
  return kept?.byFile.get(file)?.flatMap(({ tests = [] }) => tests) ?? [];
}

export async function idleFindings(
  file: string,
  text: SourceText,
  kept: KeptResults | null,
  { syntax, files }: Surroundings,
): Promise<Finding[]> {
  const verdicts = idleVerdictsIn(file, kept);
  const hasEarned = verdicts.some(({ isIdle }) => isIdle);
  if (!hasEarned && !mayHoldIdleTest(file, text)) return [];
  const outline = await syntax.outline(file, text);
  const found = new Map<IdleTest['test'], { what: string; report: string | null }>();
  for (const { test, cause } of idleTestsOf(file, text, outline))
    found.set(test, { what: causes[cause], report: null });

  const unitsOf = async (source: string): Promise<readonly { digest: string }[]> => {
    const saved = files.saved(source)?.text;
    return saved === undefined ? [] : (await syntax.digests(source, saved)).units;
  };
  for (const known of hasEarned && kept ? codeOfTests(file, text, await syntax.digests(file, text)).tests : []) {
    const verdict = await currentVerdict(known, verdicts, (kept as KeptResults).suite, unitsOf);
    const site = outline.tests.find(({ range }) => range.start === known.start && range.end === known.end);
    if (!verdict?.isIdle || site === undefined || found.has(site) || onlyHasToRun(site.titles, text.slice(site.range)))
      continue;
    const names = someOf([...new Set(verdict.units.map(({ name }) => `\`${excerpt(name)}\``))]);
    const what = `runs changed code in ${names}, and passes with ${verdict.mutants === 1 ? 'its one mutant' : `each of its ${count(verdict.mutants, 'mutant')}`}`;
    found.set(site, { what, report: resultsFolder });
  }

  const ids = new IdSource();
  return [...found].map(([{ titles, range, nameRange }, { what, report }]) => {
    const name = titles.join(' > ');
    return newFinding({
      id: ids.next('idle-test', file, name),
      kind: 'idle-test',
      file,
      span: text.spanOf(nameRange),
      message: `"${excerpt(name, 160)}" ${what}.`,
      report,
      test: { name, first: text.lineAt(range.start), last: text.lineAt(range.end) },
    });
  });
}
