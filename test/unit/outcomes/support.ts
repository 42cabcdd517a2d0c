export const reported = (name: string, outcome = 'passed', more = {}) => ({
  name,
  outcome,
  group: null,
  path: null,
  suites: [],
  language: null,
  reason: null,
  ...more,
});
export const failed = (name: string, more = {}) => reported(name, 'failed', more);
export const unloaded = (name: string, reason: string | null = null) => failed(name, { group: name, reason });
export const numbered = (prefix: string, from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, at) => `${prefix}${from + at}`);
