import { expect } from 'vitest';
import { applyEdits, type FileEdit } from '../../../server/src/base/edit';
import { stableHash } from '../../../server/src/base/hash';
import type { Mutant, ReviewProblem, Skip } from '../../../server/src/model/finding';
import { SourceText } from '../../../server/src/base/source-text';
import { ReviewedLists } from '../../../server/src/reviews/reviewed-lists';
import { createSyntax } from '../../../server/src/workspace/disk/grammars';
import { memoryFiles } from '../../support/memory-files';

export type Files = Record<string, string>;
export const syntax = createSyntax();
export const reason = 'Reviewed and found harmless.';
export const allowList = 'skip-allowlist.toml';
export const ledger = 'equivalent-mutants.toml';

export function listsIn(files: Files, context = {}) {
  return new ReviewedLists({
    files: memoryFiles(files),
    syntax,
    job: null,
    required: [],
    today: '2027-01-10',
    ...context,
  });
}

/** The files after a plan or a quick fix. */
export function after(files: Files, plan: { edits: readonly FileEdit[] } | { refused: string }): Files {
  if ('refused' in plan) throw new Error(plan.refused);
  const result = { ...files };
  for (const { file, base, edits } of plan.edits) {
    expect(base?.text).toBe(files[file]);
    result[file] = applyEdits(files[file] ?? '', edits);
  }
  return result;
}

export function skipOf(test: string, rest: Partial<Skip> = {}): Skip {
  return { test, marker: null, reason: null, reported: true, constructs: [], ...rest };
}

export function markerOf(component: string, test: string) {
  return skipOf(`store_test.go::${test}`, { marker: { component, test } });
}

export function constructIn(file: string, pattern: string, rest = {}) {
  const construct = {
    pattern,
    label: `<${pattern}>`,
    range: { start: 0, end: 1 },
    conditional: false,
    reason: null,
    titles: [],
    code: pattern,
    holder: '',
    fingerprint: `1:000000:${stableHash(pattern).slice(0, 12)}`,
    ...rest,
  };
  return { file, construct } as Skip['constructs'][number];
}

/** An allow-list entry with these lines and every other required key. */
export function entry(table: string, ...lines: string[]) {
  const rest = [`reason = "${reason}"`, 'owner = "core"', 'runs_for_real = "nightly"'];
  const missing = rest.filter((line) => !lines.some((own) => own.startsWith(line.split(' ')[0]!)));
  return `[[${table}]]\n${[...lines, ...missing].join('\n')}\n`;
}

/** A survivor on the nth (from 0) occurrence of `original`. */
export function mutantIn(
  files: Files,
  file: string,
  original: string,
  replacement: string | null,
  rest: Partial<Mutant> & { nth?: number } = {},
): Mutant {
  const { nth = 0, ...own } = rest;
  const text = files[file]!;
  let start = -1;
  for (let found = 0; found <= nth; found++) start = text.indexOf(original, start + 1);
  if (start < 0) throw new Error(`${file} has no occurrence ${nth} of ${original}`);
  return {
    id: JSON.stringify([file, original, replacement, rest]),
    tool: 'stryker',
    mutator: 'EqualityOperator',
    status: 'survived',
    file,
    range: { start, end: start + original.length },
    outdated: false,
    original: replacement === null ? null : original,
    replacement,
    description: null,
    name: null,
    report: 'mutation.json',
    toolFolder: '',
    coveredBy: [],
    ...own,
  };
}

/** Problems as a user sees them: where, on which text, and with which fixes. */
export function shown(files: Files, problems: readonly ReviewProblem[]) {
  return problems.map(({ file, range, message, advisory, fixes }) => {
    const text = new SourceText(files[file]!);
    return {
      at: `${file}:${text.lineAt(range.start)}`,
      on: text.slice(range),
      message,
      advisory,
      fixes: fixes.map(({ title }) => title),
    };
  });
}
