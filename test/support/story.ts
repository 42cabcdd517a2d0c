// A gated week with no mutation tool, baseline or settings. Each change is judged as on a new CI machine.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, git, judged, unproven } from './cli';
import { useRealTools } from './real-tools';
import { scratch, write } from './scratch';

export interface Teller {
  name: string;
  programs: string[];
  files: Record<string, string>;
  /** The source with functions of one parameter, each given by its name, that parameter and the condition that it returns. */
  source(functions: [name: string, parameter: string, condition: string][]): Record<string, string>;
  /** A test for each function, of the inputs for which it is false and those for which it is true. */
  tests(cases: Record<string, [no: number[], yes: number[]]>): Record<string, string>;
}

export async function proved(folder: string, ...args: string[]) {
  const { status, stdout, stderr } = await unproven(folder, 'prove', '--format', 'json', ...args);
  if (stdout === '') throw new Error(stderr);
  const json = JSON.parse(stdout);
  const messages = (isWanted) => json.findings.filter(isWanted).map(({ message }) => message);
  return { ...json, status, stderr, failing: messages(({ fails }) => fails), old: messages(({ old }) => old) };
}

export function tellStory(teller: Teller) {
  const [big, fee, small] = [
    ['big', 'n', 'n > 9'],
    ['fee', 'total', 'total > 50'],
    ['small', 'n', 'n < 2'],
  ] as [string, string, string][];
  const cases = { big: [[9], [10]], fee: [[1], [99]] } as Parameters<Teller['tests']>[0];

  test(`${teller.name}: prove passes what is tested or old, and fails what the change leaves untested`, {
    timeout: 900_000,
  }, async (context) => {
    useRealTools(context, ...teller.programs);
    const settings = {
      'unproven.toml': '[mutation]\ntool = "unproven"\n',
      '.gitignore': 'target\n__pycache__\nCargo.lock\n',
    };
    const folder = scratch({ ...settings, ...teller.files, ...teller.source([big, fee]), ...teller.tests(cases) });
    commitAll(folder, 10);
    const pullRequest = (files: Record<string, string>) => {
      git(folder, ['checkout', '--quiet', '--force', '-B', 'change', 'main']);
      write(folder, files);
      commitAll(folder);
      rmSync(join(folder, '.unproven'), { recursive: true, force: true });
      return proved(folder);
    };
    const withSmall = teller.source([big, fee, small]);

    const tested = await pullRequest({ ...withSmall, ...teller.tests({ ...cases, small: [[2], [1]] }) });
    expect(tested, tested.stderr).toMatchObject({ status: 0, results: { tested: 3, reused: 0, due: 0 } });
    expect(git(folder, ['status', '--porcelain'])).toBe('');
    expect(await proved(folder)).toMatchObject({ status: 0, results: { tested: 0, reused: 3 } });

    const weak = await pullRequest({ ...withSmall, ...teller.tests({ ...cases, small: [[5], [1]] }) });
    expect(weak).toMatchObject({ status: 1, failing: ['Tests still pass when `n < 2` becomes `n <= 2`.'] });
    expect((await judged(folder, '--changed', 'main')).findings).toEqual(weak.findings);

    const untested = await pullRequest(withSmall);
    expect([untested.status, untested.failing]).toEqual([1, Array(3).fill(expect.stringContaining('No test reaches'))]);

    const renamed = await pullRequest(teller.source([big, ['fee', 'cents', 'cents > 50']]));
    expect(renamed).toMatchObject({ status: 0, old: ['Tests still pass when `cents > 50` becomes `cents >= 50`.'] });

    const blunted = await pullRequest(teller.tests({ ...cases, big: [[1], [10]] }));
    expect(blunted).toMatchObject({
      status: 1,
      failing: [expect.stringMatching(/`n >= 9`\. At the merge base, the test .*big.* noticed/i)],
    });
    expect((await judged(folder, '--changed', 'main')).status).toBe(1);
  });
}

/** The inputs of a case, each with its answer. */
export function rowsOf([no, yes]: [number[], number[]]) {
  return [...no.map((n) => [n, false] as const), ...yes.map((n) => [n, true] as const)];
}
