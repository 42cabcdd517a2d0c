import { byText } from '../base/collections';
import { IdSource } from '../base/hash';
import type { FileProblem, Finding, ReviewProblem } from './finding';
import { kinds } from './kinds';
import { firstLineOf, lastLineOf, outdatedPrefix } from './line-finding';
import type { ProjectFiles } from './project-files';

type Essentials = Pick<Finding, 'id' | 'kind' | 'file' | 'span' | 'message'>;

/** A finding is open unless it comes with a review, and says so when it is outdated. */
export function newFinding(parts: Essentials & Partial<Omit<Finding, 'state'>>): Finding {
  const { outdated = false, advisory = false, report = null } = parts;
  const state = parts.review === undefined ? 'open' : 'reviewed';
  const message = outdated ? outdatedPrefix + parts.message : parts.message;
  // Node 20 gives every object that starts with a spread and then gains keys a shape of its own, which slows all readers.
  return { state, ...parts, outdated, advisory, message, report };
}

/** A mutant's finding has getters, which spreading would lose. */
export function withMarks(finding: Finding, marks: Partial<Finding>): Finding {
  const copy = Object.assign(Object.create(Object.getPrototypeOf(finding) as object) as Finding, finding);
  return Object.defineProperties(copy, Object.getOwnPropertyDescriptors(marks));
}

export function reviewFindings(problems: readonly ReviewProblem[], files: ProjectFiles): Finding[] {
  const ids = new IdSource();
  return problems.map(({ file, range, message, advisory, fixes }) => {
    const text = files.text(file);
    const id = ids.next('review', file, text?.slice(range) ?? '', message.replace(/\d+/g, ''));
    return newFinding({ id, kind: 'review', file, span: text?.spanOf(range) ?? null, message, advisory, fixes });
  });
}

/** By file and then by position; findings with no file come last. */
export function bySourceOrder(a: Finding, b: Finding): number {
  if (a.file !== b.file) return a.file === null ? 1 : b.file === null ? -1 : byText(a.file, b.file);
  return (
    firstLineOf(a) - firstLineOf(b) ||
    (a.span?.start.column ?? 0) - (b.span?.start.column ?? 0) ||
    byText(a.message, b.message) ||
    byText(a.id, b.id)
  );
}

export function touchesLine(finding: Finding, line: number): boolean {
  return firstLineOf(finding) <= line && line <= lastLineOf(finding);
}

export function lineCountOf(finding: Finding): number {
  return lastLineOf(finding) - firstLineOf(finding) + 1;
}

export function isMutantFinding({ kind }: Finding): boolean {
  return kinds[kind].about === 'mutant';
}

export function isCoverageFinding({ kind }: Finding): boolean {
  return kinds[kind].about === 'coverage';
}

/** `src/cart.ts:12`, the file alone, or nothing. */
export function placeOf({ file, span }: Pick<Finding, 'file' | 'span'>): string {
  return file === null ? '' : span === null ? file : `${file}:${span.start.line}`;
}

export function unreadableFile(file: string, cause: string): FileProblem {
  return { file, span: null, message: `It cannot be read: ${cause}.` };
}

/** A test that is declared and that no runner lists. */
export function neverRan({ skip }: Finding): boolean {
  return skip?.constructs[0]?.construct.neverListed === true;
}

/** The order of mutants that a tool describes alike. PIT's names hold the instruction's number, and mutmut's a count. */
export function inTwinOrder(a: { readonly name: string | null }, b: { readonly name: string | null }): number {
  return (a.name ?? '').localeCompare(b.name ?? '', 'en', { numeric: true });
}
