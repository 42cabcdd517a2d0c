import { type Row } from './row';

export const names = (rows?: Row[]) =>
  rows
    ?.filter((row) => row.age > 17)
    .map((row) => row.name.trim())
    .sort() ?? [];

export function allowed(row: Row) {
  return (
    row.age > 0
    && row.name !== ''
      ? /^a+$/.test(row.name)
      : false
  )
}

export function semicolonless(n: number) {
  let total = n * 2
  ;[1, n].forEach((x) => { total += x })
  // eslint-disable-next-line no-magic-numbers
  return (
    total - 1) / 2
}

export const limits = { low: 1 + 1, 'high': [2 * 2] } as const;
