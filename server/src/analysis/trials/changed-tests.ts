import { applyEdits } from '../../base/edit';
import type { Range, SourceText } from '../../base/source-text';
import { isTestCode } from '../../languages/code';
import type { DeclaredTest } from '../../languages/language';
import { languageOf } from '../../languages/registry';
import type { Syntax } from '../../languages/syntax';
import { codeOf } from '../../languages/tokens';

/** A file that differs from the merge base. A text is null where the file does not exist. */
export interface FileTexts {
  readonly file: string;
  readonly before: SourceText | null;
  readonly today: SourceText | null;
}

export interface ChangedTest {
  readonly file: string;
  readonly text: SourceText;
  readonly site: DeclaredTest;
}

/** The tests whose code is new. One that only moved, also from a file that is gone, or was only reformatted, is not. */
export async function changedTests(files: readonly FileTexts[], syntax: Syntax): Promise<ChangedTest[]> {
  const testsIn = async (file: string, text: SourceText | null): Promise<ChangedTest[]> =>
    text === null
      ? []
      : (await syntax.outline(file, text)).tests.flatMap((site) => (site.isSuite ? [] : { file, text, site }));
  const old = new Map<string, ChangedTest[]>();
  for (const { file, before } of files) old.set(file, await testsIn(file, before));
  const known = new Set([...old.values()].flat().map(codeOfTest));
  const changed: ChangedTest[] = [];
  for (const { file, before, today } of files) {
    const tests = await testsIn(file, today);
    const own = tests.filter((test) => !known.has(codeOfTest(test)));
    const oldTests = old.get(file) ?? [];
    // A new row in a table of cases, or a stricter helper, changes tests whose own code is as it was.
    const hasNewSupport =
      own.length === 0 &&
      before !== null &&
      today !== null &&
      tests.length === oldTests.length &&
      supportCode(file, today, tests) !== supportCode(file, before, oldTests);
    changed.push(...(hasNewSupport ? tests : own));
  }
  return changed;
}

function codeOfTest({ file, text, site }: ChangedTest): string {
  return `${site.titles.join('\0')}\0${codeOf(file, text.slice(site.range))}`;
}

/** The test code of a file outside its tests. */
function supportCode(file: string, { text }: SourceText, tests: readonly ChangedTest[]): string {
  const whole = { start: 0, end: text.length };
  const parts = outermost(isTestCode(file) ? [whole] : (languageOf(file)?.inlineTests?.(text) ?? [whole]));
  const blanks = outermost(tests.map(({ site }) => site.range)).map((range) => ({
    ...range,
    text: ' '.repeat(range.end - range.start),
  }));
  const rest = applyEdits(text, blanks);
  return codeOf(file, parts.map(({ start, end }) => rest.slice(start, end)).join('\n'));
}

export function outermost(ranges: readonly Range[]): Range[] {
  const kept: Range[] = [];
  for (const range of ranges.toSorted((a, b) => a.start - b.start || b.end - a.end))
    if (range.start >= (kept.at(-1)?.end ?? 0)) kept.push(range);
  return kept;
}
