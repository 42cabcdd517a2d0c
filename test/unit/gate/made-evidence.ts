// Evidence as plain data, for the cases that would take a large project to bring about.
import { judge } from '../../../server/src/analysis/gate/verdict';
import { readPolicy } from '../../../server/src/config/read-policy';
import { newFinding } from '../../../server/src/model/findings';
import { memoryFiles } from '../../support/memory-files';

export const totals = (covered: number, total: number, unit = 'lines') => ({ covered, total, unit });

export const file = (name: string, parts = {}) => ({
  file: name,
  findings: [],
  coverage: null,
  mutants: [],
  outdatedReports: [],
  ...parts,
});

export const measured = (name: string, ...figure: Parameters<typeof totals>) =>
  file(name, { coverage: { totals: totals(...figure) } });

export const tally = (counts = {}) => ({
  report: 'mutation.json',
  killed: 0,
  timeout: 0,
  survived: 0,
  uncovered: 0,
  reviewed: 0,
  ...counts,
});

export const mutated = (name: string, ...tallies: object[]) => file(name, { mutants: tallies.map(tally) });

export const report = (path: string, parts = {}) => ({
  path,
  kind: 'mutation',
  status: 'ok',
  message: null,
  placed: 1,
  unmatched: [],
  breakScore: null,
  ...parts,
});

export function finding(kind, name: string | null, line = 1, parts = {}) {
  const span = name === null ? null : { start: { line, column: 1 }, end: { line, column: 2 } };
  return { ...newFinding({ id: `${name}:${line}`, kind, file: name, span, message: '' }), ...parts };
}

/** A change that touches no file. */
export const noChanges = { ref: 'main', among: async () => new Map(), isIgnored: () => false };

/** Judges `parts` of the evidence in a project of these files. Its policy is read from them. */
export async function verdictOn(parts = {}, contents: Record<string, string> = {}, options = {}) {
  const files = { ...memoryFiles(contents), inScope: () => Object.keys(contents) };
  const policy = await readPolicy({ ...files, nestedNamed: () => [], whyUnreadable: () => null });
  const evidence = {
    scope: '',
    usable: true,
    files: [],
    elsewhere: [],
    unplacedMutants: [],
    reports: [],
    tests: null,
    filesWithResults: null,
    problems: [],
    outdatedReports: [],
    unclear: { coverage: new Map(), mutation: new Map() },
    unaccounted: [],
    warnings: [],
    ...parts,
  };
  const defaults = { strict: false, scanOnly: false, changes: null, pause: () => undefined };
  return await judge(evidence, policy, files, { ...defaults, ...options });
}
