import type { Connection } from 'vscode-languageserver';

import { problemLines, retestNotice, retestRows } from '../present/retest';
import * as protocol from '../protocol';
import { mutantDetail } from '../service/mutant-detail';
import { retestFindings } from '../service/retest';
import type { Jobs } from './jobs';
import type { Folder, Session } from './session';
import { rowFindings } from './tree';

export function handleMutantRequests(connection: Connection, session: Session, jobs: Jobs): void {
  connection.onRequest(protocol.mutantDetail, (ref) =>
    session.withFindings([ref], async (judged, [finding], folder) => {
      const detail = await mutantDetail(judged, finding);
      if ('refused' in detail) return detail;
      const tests = detail.tests.map(({ name, file, line }) => ({
        name,
        location: file === null ? null : session.lineLocation(folder, file, line ?? 1),
      }));
      return { ...detail, location: session.itemOf(folder, finding).location, tests };
    }),
  );

  connection.onRequest(protocol.retest, async (wanted, token) => {
    const refs = 'id' in wanted ? [wanted] : [...wanted.findings, ...(await mutantsInRows(session, wanted.rows))];
    if (refs.length === 0) return notRun('There is no open mutant here to re-test.');
    // The folder may be closed before the answer is there.
    const tested = session.folders.get(refs[0]?.folder ?? '') as Folder;
    const report = await session.withFindings(refs, (judged, findings, folder) =>
      jobs.run(folder, token, (watcher) =>
        retestFindings(judged, findings, {
          ...watcher,
          onProgress: (message) => void connection.sendNotification(protocol.retestProgress, { message }),
          onLine: (line) => void connection.sendNotification(protocol.retestProgress, { line }),
        }),
      ),
    );
    if ('refused' in report) return notRun(report.refused);
    const details = [...retestRows(report), ...report.problems.flatMap((problem) => problemLines(problem, ''))];
    const command = report.problems[0]?.command ?? null;
    return { outcome: report.outcome, message: session.inFolder(tested, retestNotice(report)), command, details };
  });
}

function notRun(message: string): protocol.RetestAnswer {
  return { outcome: 'not-run', message, command: null, details: [] };
}

async function mutantsInRows(session: Session, rows: readonly string[]): Promise<protocol.FindingRef[]> {
  return (await Promise.all(rows.map((row) => rowFindings(session, row, ['survivor', 'uncovered-mutant'])))).flat();
}
