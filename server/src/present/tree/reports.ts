import type { PackageFigures } from '../../analysis/gate/figures';
import { isBroken, type Verdict } from '../../analysis/gate/verdict';
import { groupBy } from '../../base/collections';
import { baseName, folderLabel } from '../../base/paths';
import { age, count } from '../../base/words';
import type { ReportStatus, SetAside } from '../../model/evidence';
import type { StepsFor } from '../doctor';
import { setAsidePhrases } from '../set-aside';
import { adviceRows } from './advice';
import { figuresOf } from './figures';
import { folderHints } from './labels';
import { type Key, keyOf, page, parentRow, type Row } from './rows';

/** The top of the Reports view: the runs that are missing, the packages' figures, and the reports, the worst first. */
export function reportRows(key: Key, verdict: Verdict, stepsFor: StepsFor): Row[] {
  const { reports, setAside, usable } = verdict.evidence;
  const byReport = groupBy(setAside, ({ report }) => report);
  const hintOf = folderHints(reports.map(({ path }) => path));
  const rows = page(
    key,
    reports.toSorted((a, b) => rankOf(a) - rankOf(b)),
    (report) => reportRow(report, hintOf(report.path), byReport.get(report.path) ?? []),
  );
  if (key.from > 0) return rows;
  const section = parentRow(keyOf('packages'), 'section', count(verdict.packages.length, 'package'), 'good');
  const figures = verdict.packages.length > 1 ? [section] : packageRows(key, verdict);
  return [...adviceRows(verdict.evidence, stepsFor), ...(usable ? figures : []), ...rows];
}

/** The least covered first. */
export function packageRows(key: Key, verdict: Verdict): Row[] {
  const share = ({ coverage, hasSource }: PackageFigures): number =>
    coverage === null ? Number(!hasSource) * 2 : coverage.reached / Math.max(coverage.total, 1);
  const hintOf = folderHints(verdict.packages.map(({ folder }) => folder));
  const packages = verdict.packages.toSorted((a, b) => share(a) - share(b));
  return page({ ...key, level: 'packages' }, packages, (own) => {
    const { words, health } = figuresOf(verdict, folderLabel(own.folder), own.files, own);
    const hint = hintOf(own.folder);
    return {
      key: keyOf('package', own.folder),
      type: 'package',
      label: own.folder === '' ? 'Root' : baseName(own.folder),
      description: [...words, ...(hint === '' ? [] : [hint])].join(' · '),
      tooltip: `${own.folder || 'Root'}: ${words.join(', ') || 'only tests'}`,
      health,
      hasChildren: false,
    };
  });
}

function rankOf({ status }: ReportStatus): number {
  return ['unreadable', 'partial', 'ok', 'superseded', 'unrelated'].indexOf(status);
}

function reportRow(report: ReportStatus, folder: string, setAside: readonly SetAside[]): Row {
  const { path, format, status, message, writtenAt, progress, unmatched } = report;
  const state =
    progress !== null
      ? `${progress.done} of ${count(progress.total, 'mutant')} tested`
      : status === 'unrelated'
        ? 'not used'
        : status;
  const notes = [...(state === 'ok' ? [] : [state]), age(writtenAt, Date.now())];
  const aside = setAside.length === 0 ? [] : [`set aside: ${setAsidePhrases(setAside).join('; ')}`];
  const details = [...notes, ...(format === null ? [] : [format]), ...aside].join(', ');
  return {
    key: keyOf('leaf', `report ${path}`),
    type: 'report',
    label: baseName(path),
    description: [...notes, ...(folder === '' ? [] : [folder]), ...aside].join(' · '),
    tooltip: [`${baseName(path)}: ${details}. ${path}`, ...(message === null ? [] : [message])].join('\n'),
    health: isBroken(report) ? 'bad' : status !== 'ok' ? 'unknown' : unmatched.length > 0 ? 'warning' : 'good',
    hasChildren: false,
    opens: { file: path, at: null },
  };
}
