// Pushed results, made by hand.
export const gitId = (digit: string, length = 40) => digit.repeat(length);

export const result = (more = {}) => ({
  range: { start: 2, end: 5 },
  replacement: '>=',
  mutator: 'Boundary',
  status: 'killed',
  basis: null,
  isConfirmed: false,
  name: null,
  description: null,
  line: null,
  coveredBy: [],
  ...more,
});

export const mutants = (more = {}) => ({
  tool: 'stryker',
  toolFolder: '',
  isWhole: false,
  settings: 's',
  results: [result()],
  ...more,
});

export const file = (more = {}) => ({
  file: 'src/a.ts',
  blob: gitId('b'),
  crlf: false,
  commit: gitId('c'),
  at: 7,
  units: [{ name: 'f', isFunction: true, digest: 'd', start: 1, end: 9 }],
  mutants: [mutants()],
  coverage: null,
  ...more,
});

export const figures = (more = {}) => ({
  commit: gitId('c'),
  at: 7,
  coverage: null,
  mutation: null,
  tests: null,
  ...more,
});

export const coverage = (unit = 'lines') => ({
  totals: { covered: 3, total: 5, unit },
  covered: [2, 5, 6],
  missed: [3, 10],
  partial: [[5, 1, 2]],
});
