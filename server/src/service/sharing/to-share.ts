// Turns what the reports and the store say into what is pushed. It takes no text that a run of the tests printed.
import type { FileResult } from '../../analysis/file-analysis';
import { groupBy } from '../../base/collections';
import type { Range } from '../../base/source-text';
import type { Mutant } from '../../model/finding';
import { LineFinding } from '../../model/line-finding';
import { type Basis, isDetected, type Result } from '../../model/results';
import type { Shared, SharedCoverage, SharedFile } from '../../model/shared';
import { figuresOf } from '../../present/against-base';
import type { Suite } from '../../results/suite';
import { killerOf } from '../../runs/mutation/listings';
import type { Git } from '../../workspace/history/git';
import { readSuite } from '../../workspace/results/read-suite';
import type { Judged } from '../judged';

/** `uncommitted` has the files with results whose text is not the commit's, which nobody else could place. */
export async function whatToShare(
  judged: Judged,
  git: Git,
  commit: string,
): Promise<{ shared: Shared; uncommitted: string[] }> {
  const { project, analysis, verdict, files: source } = judged;
  const wanted = verdict.evidence.files.filter(({ coverage, mutants }) => coverage !== null || mutants.length > 0);
  const entries = (await git.list(['ls-tree', '-r', '-z', commit])) ?? [];
  const blobs = new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.split(/\s/)[2] ?? '']));
  const committed = await git.blobs(
    wanted.flatMap(({ file }) => blobs.get(file) ?? []),
    new Map(),
  );
  const suite = await readSuite(project, analysis.policy, (file) => source.text(file));
  const [files, uncommitted, at]: [SharedFile[], string[], number] = [[], [], Date.now()];
  for (const { file } of wanted) {
    const [result, blob = ''] = [await analysis.file(file), blobs.get(file)];
    const stored = committed.get(blob)?.text;
    const crlf = result?.text.text !== stored;
    if (result === null || stored === undefined || (crlf && result.text.text !== stored.replaceAll('\n', '\r\n'))) {
      uncommitted.push(file);
      continue;
    }
    const tested = result.allMutants.filter(
      ({ range, outdated, status }) => range && !outdated && status !== 'pending',
    );
    const isWhole =
      tested.length === result.allMutants.length && result.mutants.some(({ narrow }) => narrow === undefined);
    const mutants = [...groupBy(tested, ({ tool }) => tool)].map(([tool, own]) => ({
      tool,
      toolFolder: own[0]?.toolFolder ?? '',
      isWhole,
      settings: suite.settingsOf(file),
      results: own.map((mutant) => resultOf(mutant, basisOf(mutant, file, judged, suite))),
    }));
    const coverage = coverageOf(result);
    const { units } = mutants.length === 0 ? { units: [] } : await project.syntax.digests(file, result.text);
    if (mutants.length > 0 || coverage !== null) files.push({ file, blob, crlf, commit, at, units, mutants, coverage });
  }
  return {
    shared: { files, figures: uncommitted.length > 0 ? [] : [{ ...figuresOf(verdict), commit, at }] },
    uncommitted,
  };
}

function resultOf(mutant: Mutant, basis: Basis | null): Result {
  const { replacement, mutator, status, name, description } = mutant;
  return {
    range: mutant.range as Range,
    replacement,
    mutator,
    status,
    name,
    description,
    basis,
    isConfirmed: false,
    line: null,
    coveredBy: [],
  };
}

/** A report's verdict rests on today's tests, unless its stamp says that they have changed. */
function basisOf(mutant: Mutant, file: string, { analysis }: Judged, suite: Suite): Basis | null {
  if (mutant.verdict !== undefined) return mutant.verdict.basis;
  const report = analysis.placement.reports.find(({ path }) => path === mutant.report);
  if (report?.facts?.kind !== 'mutation' || report.stamp?.isOutdated === true) return null;
  if (!isDetected(mutant)) return suite.basisOfMiss(file);
  const killer = killerOf(mutant, report.facts.tests, suite);
  return suite.basisOfKill(file, killer ? [killer] : [], killer);
}

function coverageOf({ coverage, findings, reports, outdatedReports }: FileResult): SharedCoverage | null {
  const isOutdated = reports.some(({ kind, path }) => kind === 'coverage' && outdatedReports.includes(path));
  if (coverage === null || isOutdated) return null;
  const lines = Array.from(coverage.lines);
  return {
    totals: coverage.totals,
    covered: lines.filter((_, at) => coverage.hits[at] !== 0),
    missed: lines.filter((_, at) => coverage.hits[at] === 0),
    partial: findings.flatMap((one) =>
      one instanceof LineFinding && one.arms ? [[one.first, one.arms.taken, one.arms.total] as const] : [],
    ),
  };
}
