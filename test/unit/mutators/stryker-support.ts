import { expect } from 'vitest';
import { instrument } from './instrumenter';
import { mark, reasons, shown, suppressions } from './support';

export const file = 'a.tsx';

/** Marks the mutants whose code is given, and expects this text. */
export async function checkMark(text: string, mutator: string, originals: string[], expected: string, reason = 'why') {
  const { mutants } = await instrument(file, text);
  const targets = originals.map((code) => mutants.find((one) => one.mutator === mutator && one.original === code)!);
  const marked = await mark({ [file]: text }, mutants, targets, reason);
  expect(marked.files[file]).toBe(expected);
  return { ...marked, targets };
}

export async function audit(text: string) {
  return shown({ [file]: text }, (await suppressions({ [file]: text }).judgeSource(file, [])).problems);
}

/** The code of each reviewed mutant, with its reason. */
export async function excused(text: string) {
  const { mutants } = await instrument(file, text);
  const found = await reasons({ [file]: text }, mutants);
  return Object.fromEntries(mutants.filter(({ id }) => id in found).map(({ id, original }) => [original, found[id]]));
}

export const off = 'Stryker disable next-line ArithmeticOperator';
export const on = '/* Stryker restore next-line ArithmeticOperator */';
export const sum = 'ArithmeticOperator';
