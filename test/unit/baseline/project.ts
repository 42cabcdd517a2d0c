import { expect } from 'vitest';
import { judged, read, unproven } from '../../support/cli';
import { stryker } from '../../support/made-reports';
import { scratch, write } from '../../support/scratch';

export const baselineFile = 'unproven-baseline.toml';

/** Functions that each compare `total` with some limits, one comparison a line. */
export function source(functions: Record<string, number[]>) {
  return Object.entries(functions)
    .map(([name, limits]) => {
      const lines = limits.map((limit) => `  if (total > ${limit}) total--;\n`);
      return `export function ${name}(total) {\n${lines.join('')}  return total;\n}\n`;
    })
    .join('\n');
}

/** A run that mutates every comparison. A status is given by limit, or by `limit#n` for its nth place; others are killed. */
export function run(sources: Record<string, string>, statuses: Record<string, string> = {}) {
  const mutated = Object.entries(sources).map(([file, text]) => {
    const seen = {};
    const mutants = [...text.matchAll(/total > (\d+)(?=\))/g)].flatMap(([code, limit]) => {
      const turn = (seen[limit] = (seen[limit] ?? 0) + 1);
      const status = statuses[`${limit}#${turn}`] ?? statuses[limit] ?? 'Killed';
      return status === 'left out' ? [] : [[code, `total >= ${limit}`, status, turn - 1]];
    });
    return [file, [text, ...mutants]];
  });
  return { ...sources, 'reports/mutation/mutation.json': stryker(Object.fromEntries(mutated)) };
}

export const surviving = (...limits: (number | string)[]) =>
  Object.fromEntries(limits.map((limit) => [limit, 'Survived']));

/** A project whose findings have just been recorded. */
export async function withBaseline(files: Record<string, string>) {
  const folder = scratch({ 'package.json': '{}', ...files });
  expect(await unproven(folder, 'baseline', '--write')).toMatchObject({ status: 0 });
  return folder;
}

/** The exit status and the places of what fails, after these files are written. */
export async function after(folder: string, files: Record<string, string>, ...flags: string[]) {
  write(folder, files);
  const { status, findings } = await judged(folder, ...flags);
  return [status, ...findings.filter(({ fails }) => fails).map(({ file, line }) => `${file}:${line}`)];
}

/** What each entry says, sorted. */
export function entries(folder: string) {
  return [...read(folder, baselineFile).matchAll(/^\S+-\S+ = "(.*?)"(?: #.*)?\r?$/gm)].map(([, label]) => label).sort();
}

export const survives = (...limits: number[]) =>
  limits.map((limit) => `survives: total > ${limit} → total >= ${limit}`);
