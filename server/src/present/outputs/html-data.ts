import type { Verdict } from '../../analysis/gate/verdict';
import { byText, sum } from '../../base/collections';
import { isWithin } from '../../base/paths';
import { isMeasurable } from '../../languages/code';
import type { FileEvidence } from '../../model/evidence';
import type { Finding } from '../../model/finding';
import { isMutantFinding, lineCountOf } from '../../model/findings';
import { kinds } from '../../model/kinds';
import { firstLineOf } from '../../model/line-finding';
import type { PageFile, PageFinding, PageIndex, PageLists, PageRow, PageTile } from '../../model/page';
import type { ProjectFiles } from '../../model/project-files';
import { againstBase } from '../against-base';
import { factsOf, isUnreached } from '../gaps/file-facts';
import { adviceOf, titleOfSkip } from '../gaps/words';
import { mutantDiff } from '../mutant-diff';
import { worstFirst } from '../ranking';
import { summaryOf, verdictSentence } from '../summary';
import { betterAndWorse } from './markdown-change';
import type { OutputContext } from './output';

const mostFailing = 10;
/** About this many characters of source are compressed together as one part. */
const partSize = 400_000;

export function pageIndex(verdict: Verdict, context: OutputContext, files: readonly PageTile[]): PageIndex {
  const failing = new Set(verdict.failing);
  return {
    outcome: verdict.outcome,
    verdict: verdictSentence(verdict),
    blockers: verdict.blockers,
    change: betterAndWorse(verdict),
    comparison: againstBase(verdict, context.pulledFigures),
    figures: summaryOf(verdict),
    failing: worstFirst(verdict.failing, failing)
      .slice(0, mostFailing)
      .map((finding) => rowOf(finding, failing)),
    failingCount: failing.size,
    kinds: Object.fromEntries(Object.entries(kinds).map(([kind, { title, plural }]) => [kind, { title, plural }])),
    files,
    footer: `Written by Unproven ${context.version} on ${new Date(context.now).toISOString().slice(0, 10)}.`,
  };
}

export function pageLists(verdict: Verdict): PageLists {
  const failing = new Set(verdict.failing);
  const skips = [...verdict.besidesLines.filter(({ kind }) => kind === 'skip'), ...verdict.evidence.notices];
  const reviews = [
    ...verdict.evidence.exceptions,
    ...verdict.besidesLines.flatMap(({ review, message }) => (review ? { review, subject: message } : [])),
  ];
  const byPlace = new Map(reviews.toReversed().map((one) => [`${one.review.file}:${one.review.line}`, one]));
  return {
    findings: worstFirst(verdict.findings, failing).map((finding) => rowOf(finding, failing)),
    skips: worstFirst(skips, failing).map((finding) => {
      const { skip, review } = finding;
      const passedIn = skip?.jobs?.ranIn.length ? `Passed in ${skip.jobs.ranIn.join(', ')}` : null;
      return {
        ...rowOf(finding, failing),
        test: titleOfSkip(finding) || 'The whole file',
        why: [skip?.marker?.component, skip?.reason].filter(Boolean).join(': '),
        runs: [passedIn, review?.runsForReal].filter(Boolean).join('; '),
      };
    }),
    reviews: [...byPlace]
      .reverse()
      .map(([place, { subject, review }]) => ({ subject, reason: review.reason, owner: review.owner ?? '', place })),
  };
}

/** A file that no report mentions has a tile and no source, since it may be one that git ignores. */
export function pageParts(
  verdict: Verdict,
  files: ProjectFiles,
): { readonly tiles: PageTile[]; readonly parts: (() => Record<string, PageFile>)[] } {
  const evidence = new Map(verdict.evidence.files.map((own) => [own.file, own]));
  const findings = new Map(verdict.byFile.flatMap((own) => (own[0]?.file ? [[own[0].file, own] as const] : [])));
  const sources = files.all().filter((file) => isWithin(verdict.evidence.scope, file) && isMeasurable(file));
  const groups: string[][] = [];
  let size = Infinity;
  const partOf = (file: string, length: number): number => {
    if (size > partSize) groups.push([]);
    size = (size > partSize ? 0 : size) + length;
    groups.at(-1)?.push(file);
    return groups.length - 1;
  };
  const tiles = [...new Set([...sources, ...evidence.keys(), ...findings.keys()])]
    .sort(byText)
    .flatMap((file): PageTile[] => {
      const text = files.text(file);
      if (text === null) return [];
      const open = findings.get(file)?.filter(({ state }) => state === 'open') ?? [];
      const part = evidence.has(file) || findings.has(file) ? partOf(file, text.text.length) : null;
      return [[file, text.lineCount, unprovenShare(evidence.get(file)), open.length, part]];
    });
  const fileOf = (file: string): PageFile => {
    const facts = factsOf(verdict, files, file);
    const detailed = (finding: Finding): PageFinding => {
      const { file: _, ...row } = rowOf(finding, facts.failing);
      const { span, mutant } = finding;
      const place = { column: span?.start.column ?? 1, endLine: span?.end.line ?? 0, endColumn: span?.end.column ?? 1 };
      return {
        ...row,
        ...place,
        advice: adviceOf(finding, isUnreached(finding, facts)),
        diff: mutant ? mutantDiff(mutant, facts.text, 8) : null,
      };
    };
    return { source: facts.text?.text ?? '', findings: (findings.get(file) ?? []).map(detailed) };
  };
  return { tiles, parts: groups.map((group) => () => Object.fromEntries(group.map((file) => [file, fileOf(file)]))) };
}

/**
 * The larger of a file's shares of uncovered lines and undetected mutants. It ignores `--changed`: the map shows the
 * whole project.
 */
function unprovenShare(evidence: FileEvidence | undefined): number | null {
  const { coverage = null, mutants = [], findings = [] } = evidence ?? {};
  const tested = sum(
    mutants,
    ({ killed, timeout, survived, uncovered, reviewed }) => killed + timeout + survived + uncovered + reviewed,
  );
  const open = findings.filter(({ state }) => state === 'open');
  const shares = [
    ...(coverage?.lines.length
      ? [sum(open, (one) => (one.kind === 'uncovered' ? lineCountOf(one) : 0)) / coverage.lines.length]
      : []),
    ...(tested > 0 ? [open.filter(isMutantFinding).length / tested] : []),
  ];
  return shares.length === 0 ? null : Math.min(Math.ceil(Math.max(...shares) * 100) / 100, 1);
}

function rowOf(finding: Finding, failing: ReadonlySet<Finding>): PageRow {
  const { id, kind, file, message, baselined } = finding;
  const state = failing.has(finding)
    ? 'fails'
    : finding.state === 'reviewed'
      ? 'reviewed'
      : baselined
        ? 'tolerated'
        : 'open';
  return { id, kind, state, file, line: firstLineOf(finding), message };
}
