import { type Figure, roundedPercent } from '../../analysis/gate/figures';
import { productFigures } from '../../analysis/gate/product-figures';
import { isRunOfTimeouts } from '../../analysis/mutants/runs';
import { sum } from '../../base/collections';
import type { Finding } from '../../model/finding';
import type { Output } from './output';

const findingsAPart = 1000;

/** The documented JSON. Fields may be added, but none may go or change its meaning. */
export const json: Output = function* (verdict, { results }) {
  const { findings, evidence, mutation, changed } = verdict;
  const failing = new Set(verdict.failing);
  yield '{"version":1,"findings":[';
  for (let start = 0; start < findings.length; start += findingsAPart) {
    const part = findings
      .slice(start, start + findingsAPart)
      .map((finding) => JSON.stringify(findingJson(finding, failing.has(finding))));
    yield `${start === 0 ? '' : ','}\n${part.join(',\n')}`;
  }
  const figures = productFigures(evidence.files);
  const stored = evidence.files.flatMap((own) => own.stored ?? []);
  const rest = {
    coverage: evidence.files.flatMap(({ file, coverage }) => {
      if (coverage === null) return [];
      const { covered, total, unit } = coverage.totals;
      return { file, covered, total, unit, ...(coverage.merged ? { merged: true } : {}) };
    }),
    productCoverage: figures && { ...totalsJson(figures.product), withTests: totalsJson(figures.reported) },
    mutation: mutation && {
      detected: mutation.reached,
      survived: mutation.survived,
      uncovered: mutation.uncovered,
      score: mutation.total === 0 || isRunOfTimeouts(mutation) ? null : roundedPercent(mutation),
      timeout: mutation.timeout,
      reviewed: mutation.reviewed,
      ...(stored.length > 0 && {
        due: sum(stored, ({ due }) => due.length),
        notBuilt: sum(stored, ({ unbuilt }) => unbuilt),
        invalid: sum(stored, ({ invalid }) => invalid),
      }),
    },
    mutationReach: mutation && verdict.mutationReach,
    artifacts: verdict.reports.map(({ path, format, status, message, unmatched }) => ({
      path,
      format,
      status,
      message,
      unmatched: unmatched.map((entry) => entry.path),
      ...(unmatched.length > 0 ? { unplaced: unmatched } : {}),
    })),
    tests: evidence.tests,
    floors: verdict.floors.map(({ label, measure, percent, advisory, holds, figure }) => ({
      label,
      measure,
      percent,
      advisory,
      holds,
      reached: figure?.reached ?? null,
      total: figure?.total ?? null,
    })),
    changed: changed && {
      ref: changed.ref,
      covered: changed.figure?.reached ?? 0,
      total: changed.figure?.total ?? 0,
      notMeasured: changed.notMeasured,
    },
    notices: evidence.notices.map((notice) => findingJson(notice, false)),
    baseline: evidence.baseline && {
      entries: evidence.baseline.entries,
      unmatched: evidence.baseline.unmatched,
      tolerated: verdict.besidesLines.filter(({ baselined, old }) => baselined === true && old !== true).length,
    },
    outdatedReports: verdict.outdatedReports,
    unplacedMissedLines: evidence.unplacedMissedLines,
    setAside: evidence.setAside,
    results,
    warnings: evidence.warnings,
    errors: verdict.blockers,
    outcome: verdict.outcome,
  };
  yield `\n],${JSON.stringify(rest).slice(1)}\n`;
};

export function findingJson(
  { id, kind, state, outdated, baselined = false, old = false, file, span, message, mutant, skip, review }: Finding,
  fails: boolean,
): object {
  return {
    id,
    kind,
    state,
    outdated,
    file,
    line: span?.start.line ?? null,
    column: span?.start.column ?? null,
    endLine: span?.end.line ?? null,
    endColumn: span?.end.column ?? null,
    message,
    fails,
    baselined: baselined && !old,
    old,
    mutant: mutant && {
      tool: mutant.tool,
      mutator: mutant.mutator,
      original: mutant.original,
      replacement: mutant.replacement,
    },
    skip: skip && {
      test: skip.test,
      component: skip.marker?.component ?? null,
      reason: skip.reason,
      skippedIn: skip.jobs?.skippedIn ?? [],
      ranIn: skip.jobs?.ranIn ?? [],
    },
    review: review && { reason: review.reason, file: review.file, line: review.line },
  };
}

function totalsJson({ reached, total, unit }: Figure): object {
  return { covered: reached, total, unit };
}
