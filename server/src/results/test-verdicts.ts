import type { TestVerdict } from '../model/results';
import type { KnownTest, Suite } from './suite';

/** The newest verdict on a test that rests on today's test, helpers and code. */
export async function currentVerdict(
  test: KnownTest,
  verdicts: readonly TestVerdict[],
  suite: Suite,
  unitsOf: (file: string) => Promise<readonly { readonly digest: string }[]>,
): Promise<TestVerdict | undefined> {
  for (const verdict of verdicts.filter(({ digest, basis }) => digest === test.digest && suite.holds(basis.tests))) {
    const stands = async ({ file, digest }: TestVerdict['units'][number]): Promise<boolean> =>
      (await unitsOf(file)).some((unit) => unit.digest === digest);
    if (!(await Promise.all(verdict.units.map(stands))).includes(false)) return verdict;
  }
  return undefined;
}
