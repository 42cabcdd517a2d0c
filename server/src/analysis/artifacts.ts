import { IdSource } from '../locate/anchors';
import { groupBy } from '../model/collections';
import type { Artifact } from '../model/evidence';
import type { Finding } from '../model/finding';
import { baseName, isAbsolutePath, isWithin } from '../model/paths';
import type { Report } from '../model/report';
import { count, sentence } from '../model/words';
import { newFinding } from './findings';
import type { PlacedReport } from './placed-report';
import type { TestRun } from './test-run';

/** Why a discovered report is about something else than the opened folder, or null when it counts. */
export async function whyUnrelated(
  placed: PlacedReport,
  run: TestRun | undefined,
  scope: string,
): Promise<string | null> {
  const { report, resolution } = placed;
  if (report.named) return null;
  const inScope = isAbsolutePath(report.path) || isWithin(scope, report.path);
  if (!inScope) {
    const files = run === undefined ? resolution.files.values() : await run.reached();
    return [...files].some((file) => isWithin(scope, file)) ? null : `It is about no file in ${scope}.`;
  }
  const { files, unmatched } = resolution;
  if (files.size > 0 || unmatched.length === 0 || unmatched.some(({ candidates }) => candidates.length > 0))
    return null;
  if ((await run?.skips())?.some(({ place }) => !('unplaced' in place)) === true) return null;
  // A class name only looks like a path. That is too little to pass over the root's own test report, skips and all.
  const isRootsOwn = /^(?:reports|test-results)?$/.test(placed.folder);
  const givesPaths = run?.placed.facts.tests.some(({ path, logged }) => path !== null || logged.length > 0) ?? true;
  return isRootsOwn && !givesPaths ? null : noPathExists(placed);
}

export function describeArtifact(
  report: Report,
  placed: PlacedReport | undefined,
  standing: { readonly unrelated: string | undefined; readonly superseded: boolean },
): Artifact {
  const { path, format, kind, writtenAt } = report;
  const mutation = report.facts?.kind === 'mutation' ? report.facts : null;
  return {
    path,
    format,
    kind,
    ...statusOf(report, placed, standing),
    writtenAt,
    placed: placed?.resolution.files.size ?? 0,
    rules: placed?.resolution.rules ?? [],
    unmatched: placed?.resolution.unmatched ?? [],
    progress: mutation?.progress ?? null,
    breakScore: mutation?.breakScore ?? null,
  };
}

/** Whether a report says anything that the gate could judge. */
export function isUsable({ report, facts, resolution }: PlacedReport): boolean {
  if (facts.failures.length > 0) return true;
  if (facts.kind === 'tests') return facts.tests.length > 0;
  return resolution.files.size > 0 || (facts.kind === 'mutation' && report.named && facts.files.length > 0);
}

/** Bad news in reports that count: failures, and runs in which every test was skipped. */
export function runFindings(reports: readonly PlacedReport[]): Finding[] {
  const news = reports.flatMap(({ report, facts }) => facts.failures.map((failure) => ({ report, failure })));
  // Java's runners write a file for each class, and a class that is wholly disabled is not a run without tests.
  const isOfOneClass = ({ report }: PlacedReport): boolean => baseName(report.path).startsWith('TEST-');
  const testReports = reports.filter((placed) => placed.is('tests'));
  for (const run of groupBy(testReports, (placed) => (isOfOneClass(placed) ? placed.folder : placed)).values()) {
    const [first] = run;
    const tests = run.flatMap(({ facts }) => facts.tests);
    const whole = run.every(({ facts }) => facts.partial === null && facts.failures.length === 0);
    if (first === undefined || !whole || tests.some(({ outcome }) => outcome !== 'skipped')) continue;
    // A list of skip markers never names the tests that did run.
    if (
      !isOfOneClass(first) &&
      tests.every(({ marker, group, path }) => marker !== null && group === null && path === null)
    )
      continue;
    news.push({
      report: first.report,
      failure: `No test ran: ${tests.length === 0 ? 'it lists none' : 'every one was skipped'}.`,
    });
  }
  const ids = new IdSource();
  return news.map(({ report: { path }, failure }) =>
    newFinding({
      id: ids.next('run', path),
      kind: 'run',
      file: null,
      span: null,
      message: `${path}: ${sentence(failure)}`,
      report: path,
    }),
  );
}

function statusOf(
  report: Report,
  placed: PlacedReport | undefined,
  { unrelated, superseded }: { readonly unrelated: string | undefined; readonly superseded: boolean },
): Pick<Artifact, 'status' | 'message'> {
  if (report.trouble !== null) {
    const { status, message } = report.trouble;
    return {
      status: status !== 'other' ? status : report.named ? 'unreadable' : 'unrelated',
      message: sentence(message),
    };
  }
  if (placed === undefined || unrelated !== undefined) return { status: 'unrelated', message: unrelated ?? null };
  if (superseded) return { status: 'superseded', message: 'A newer run covers every file in it.' };
  if (placed.facts.partial !== null) return { status: 'partial', message: sentence(placed.facts.partial) };
  const { files, unmatched } = placed.resolution;
  const [first] = unmatched;
  if (first === undefined) return { status: 'ok', message: null };
  const missing = unmatched.every(({ candidates }) => candidates.length === 0);
  if (placed.is('coverage') && files.size === 0 && missing)
    return { status: 'unreadable', message: noPathExists(placed) };
  const { path, message } = unmatched.find(({ candidates }) => candidates.length > 0) ?? first;
  const others =
    unmatched.length > 1
      ? ` \`unproven doctor\` lists all ${count(unmatched.length, 'path')} that could not be placed.`
      : '';
  return { status: 'ok', message: `${path} ${message}${others}` };
}

function noPathExists({ resolution }: PlacedReport): string {
  return `None of its paths, such as ${resolution.unmatched[0]?.path}, exists here. If it is about this project, map its folder under [paths] in unproven.toml.`;
}
