import { isBroken, type Verdict } from '../analysis/gate/verdict';
import { groupBy } from '../base/collections';
import { folderLabel } from '../base/paths';
import { age, count, excerpt } from '../base/words';
import type { Exception, ReportStatus, SetAside } from '../model/evidence';
import { missingRecipes, reportKindWords } from '../present/doctor';
import { setAsidePhrases } from '../present/set-aside';
import type { Kind, TreeNode } from '../protocol';
import type { Folder, Session } from './session';
import { FindingNodes } from './tree-findings';
import { type Key, page, parseKey, textOfKey } from './tree-keys';

/** One level of the Unproven view. */
export async function treeChildren(
  session: Session,
  parent: string | null,
  kinds: readonly Kind[] | null,
): Promise<TreeNode[]> {
  const folders = [...session.folders.values()];
  if (parent === null && folders.length !== 1) return Promise.all(folders.map(folderNode));
  const key: Key =
    parent === null ? { folder: folders[0]?.uri ?? '', level: 'folder', name: '', from: 0 } : parseKey(parent);
  const folder = session.folders.get(key.folder);
  if (folder === undefined) return [];
  const verdict = folder.live.verdict ?? (await folder.live.settled());
  const findings = new FindingNodes(session, folder, verdict, kinds);
  switch (key.level) {
    case 'folder':
      return sections(folder, verdict, findings);
    case 'exceptions':
      return page(key, verdict.evidence.exceptions, (exception, index) =>
        exceptionNode(session, folder, exception, index),
      );
    case 'reports': {
      const { reports, setAside } = verdict.evidence;
      const byReport = groupBy(setAside, ({ report }) => report);
      return page(
        key,
        reports.toSorted((a, b) => reportRank(a) - reportRank(b)),
        (report) => reportNode(session, folder, report, byReport.get(report.path) ?? []),
      );
    }
    case 'advice':
      return adviceNodes(folder, verdict);
    default:
      return findings.children(key);
  }
}

export async function exceptionOfKey(
  session: Session,
  text: string,
): Promise<{ readonly folder: Folder; readonly exception: Exception } | null> {
  const key = parseKey(text);
  const folder = session.folders.get(key.folder);
  const exceptions = (await folder?.live.settled())?.evidence.exceptions ?? [];
  const namesakes = exceptions.filter((exception) => nameOf(exception) === key.name);
  const exception = namesakes.find((candidate) => candidate === exceptions[key.from]) ?? namesakes[0];
  return folder === undefined || exception === undefined ? null : { folder, exception };
}

async function folderNode(folder: Folder): Promise<TreeNode> {
  const { outcome, reasons, evidence } = folder.live.verdict ?? (await folder.live.settled());
  const description = !evidence.usable
    ? 'no usable report'
    : outcome === 'cannot-judge'
      ? 'cannot judge'
      : reasons.join(', ') || 'the gate holds';
  return section(
    folder,
    'folder',
    folder.name,
    description,
    !evidence.usable ? 'unknown' : outcome === 'holds' ? 'good' : 'bad',
  );
}

function sections(folder: Folder, verdict: Verdict, findings: FindingNodes): TreeNode[] {
  const { exceptions, reports, usable } = verdict.evidence;
  const advice = adviceNodes(folder, verdict);
  const broken = reports.filter(isBroken).length;
  const nodes = [
    ...(usable || verdict.byFile.some((own) => own.length > 0) ? [findings.section()] : []),
    ...(exceptions.length > 0
      ? [section(folder, 'exceptions', 'Reviewed exceptions', String(exceptions.length), 'good')]
      : []),
    ...(reports.length > 0
      ? [
          section(
            folder,
            'reports',
            'Reports',
            broken > 0 ? `${broken} not whole` : String(reports.length),
            broken > 0 ? 'bad' : 'good',
          ),
        ]
      : []),
  ];
  if (advice.length === 0) return nodes;
  return usable
    ? [...nodes, section(folder, 'advice', 'Missing reports', 'click a command to copy it', 'unknown')]
    : [section(folder, 'advice', 'No reports yet', 'click a command to copy it', 'unknown'), ...nodes];
}

function section(
  folder: Folder,
  level: Key['level'],
  label: string,
  description: string,
  health: TreeNode['health'],
): TreeNode {
  const key = textOfKey({ folder: folder.uri, level, name: '', from: 0 });
  return {
    key,
    type: 'section',
    label,
    description,
    tooltip: `${label}: ${description}`,
    health,
    hasChildren: true,
    location: null,
  };
}

function nameOf({ subject, review }: Exception): string {
  return `${review.file} ${subject} ${review.reason}`;
}

function exceptionNode(session: Session, folder: Folder, exception: Exception, index: number): TreeNode {
  const { subject, review } = exception;
  const owner = review.owner === null ? '' : `${review.owner}: `;
  return {
    key: textOfKey({ folder: folder.uri, level: 'leaf', name: nameOf(exception), from: index }),
    type: 'exception',
    label: excerpt(subject, 80),
    description: excerpt(owner + review.reason, 160),
    tooltip: [
      subject,
      `Reason: ${review.reason}`,
      ...(review.owner === null ? [] : [`Owner: ${review.owner}`]),
      ...(review.runsForReal === null ? [] : [`Runs for real: ${review.runsForReal}`]),
      `In ${review.file}:${review.line}`,
    ].join('\n'),
    health: 'good',
    hasChildren: false,
    location: session.lineLocation(folder, review.file, review.line),
  };
}

function reportRank({ status }: ReportStatus): number {
  return ['unreadable', 'partial', 'ok', 'superseded', 'unrelated'].indexOf(status);
}

function reportNode(session: Session, folder: Folder, report: ReportStatus, setAside: readonly SetAside[]): TreeNode {
  const { path, format, status, message, writtenAt, progress, unmatched } = report;
  const state =
    progress !== null
      ? `${progress.done} of ${count(progress.total, 'mutant')} tested`
      : status === 'unrelated'
        ? 'not used'
        : status;
  const aside = setAside.length === 0 ? [] : [`set aside: ${setAsidePhrases(setAside).join('; ')}`];
  const description = [age(writtenAt, Date.now()), state, ...(format === null ? [] : [format]), ...aside].join(', ');
  return {
    key: textOfKey({ folder: folder.uri, level: 'leaf', name: `report ${path}`, from: 0 }),
    type: 'report',
    label: path,
    description,
    tooltip: [`${path}: ${description}`, ...(message === null ? [] : [message])].join('\n'),
    health: isBroken(report) ? 'bad' : status !== 'ok' ? 'unknown' : unmatched.length > 0 ? 'warning' : 'good',
    hasChildren: false,
    location: session.locationOf(folder, path, null),
  };
}

function adviceNodes(folder: Folder, { evidence }: Verdict): TreeNode[] {
  return missingRecipes(evidence, folder.live.project.files).map(
    ({ toolchain, folder: where, kind, command }, index) => ({
      key: textOfKey({ folder: folder.uri, level: 'leaf', name: 'advice', from: index }),
      type: 'advice',
      label: `${toolchain} ${reportKindWords[kind]}${where === '' ? '' : ` in ${where}`}`,
      description: command,
      tooltip: `For ${reportKindWords[kind]}, run this in ${folderLabel(where)}:\n${command}`,
      health: 'unknown',
      hasChildren: false,
      location: null,
      command,
    }),
  );
}
