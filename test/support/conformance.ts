// What every toolchain must do: its tool's runs and our trials agree, also where a warm runner could go wrong.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SourceText } from '../../server/src/base/source-text';
import { toolOf } from '../../server/src/mutators/registry';
import { commitAll, unproven } from './cli';
import { lend, useRealTools } from './real-tools';
import { scratch, write } from './scratch';
import { editOf, meaningOf, mutantsOf, tried } from './trials';

export interface Conforming {
  name: string;
  programs: string[];
  packages?: string[];
  file: string;
  /** It has `over`, which is well tested; `twice`, which runs at import and is only compared with itself; and `wait`. */
  source: string;
  files: Record<string, string>;
  /** Adds `flaky` and `spoil` with their tests. The first fails only once, which it notes in `marker`. */
  awkward(marker: string): { source: string; files: Record<string, string> };
  /** Edits of the awkward source, with what each must come to. */
  expected: [original: string, replacement: string, status: string][];
  hasTool?: boolean;
  withoutHang?: boolean;
  timeoutSeconds?: number;
}

export function conforms(one: Conforming) {
  const { file, timeoutSeconds = 8 } = one;
  const project = (context, more = {}) => {
    useRealTools(context, ...one.programs);
    const folder = scratch({
      '.gitignore': 'node_modules\ntarget\n__pycache__\n',
      [file]: one.source,
      ...one.files,
      ...more,
    });
    lend(folder, ...(one.packages ?? []));
    commitAll(folder, 5);
    return folder;
  };

  for (const name of one.hasTool === false ? [] : [one.name])
    test(`${name}: a whole run, a narrow run and a trial agree on every mutant`, {
      timeout: 400_000,
    }, async (context) => {
      const folder = project(context);
      const afterRun = async (...args: string[]) => {
        rmSync(join(folder, '.unproven'), { recursive: true, force: true });
        const { status, stdout } = await unproven(folder, 'run', 'mutation', ...args);
        expect(status, stdout).toBe(0);
        return mutantsOf(folder, file);
      };
      const meanings = (mutants) => Object.fromEntries(mutants.map(({ id, status }) => [id, meaningOf(status)]));
      const whole = await afterRun();
      expect(Object.values(meanings(whole))).toEqual(expect.arrayContaining(['detected', 'missed']));
      expect(meanings(await afterRun('--path', file))).toEqual(meanings(whole));

      const withText = whole.filter(({ replacement }) => replacement !== null);
      const edits = withText.map((mutant) => ({
        ...mutant.range,
        text: toolOf(mutant.tool).codeOf?.(mutant, new SourceText(one.source)) ?? mutant.replacement,
      }));
      const outcomes = await tried(folder, file, edits, { timeoutSeconds });
      expect(meanings(withText.map(({ id }, at) => ({ id, status: outcomes[at].status })))).toEqual(meanings(withText));
    });

  test(`${one.name}: a warm trial says what a cold one says`, { timeout: 400_000 }, async (context) => {
    const marker = `${scratch()}/failed-once`;
    const { source, files } = one.awkward(JSON.stringify(marker));
    const folder = project(context, files);
    write(folder, { [file]: source });
    // A hang costs the whole time limit, so a runner that is handled like another goes without.
    const expected = one.expected.filter(([, , status]) => status !== 'timeout' || one.withoutHang !== true);
    const edits = expected.map(([original, replacement]) => editOf(source, original, replacement));
    for (const cold of [true, false]) {
      rmSync(marker, { force: true, recursive: true });
      const outcomes = await tried(folder, file, edits, { cold, timeoutSeconds });
      const found = expected.map(([original, replacement], at) => [
        original,
        replacement,
        outcomes[at].why?.message ?? outcomes[at].status,
      ]);
      expect(found, cold ? 'cold' : 'warm').toEqual(expected);
      expect(outcomes[0].killer?.label).toMatch(/over/i);
      // A runner that stays has no exit status.
      expect(outcomes[0].run.exitStatus === null).toBe(!cold && /vitest|jest|pytest|unittest/.test(one.name));
    }
  });
}

/** The edits that fit every language's source. */
export const commonEdits: Conforming['expected'] = [
  ['a > b', 'a >= b', 'killed'],
  ['n * 2', 'n * 3', 'survived'],
  ['n == 7', 'n != 7', 'timeout'],
  ['n + 40', 'n - 40', 'survived'],
  ['n == 9', 'n != 9', 'survived'],
  ['n == 7', 'n == 8', 'survived'],
];
