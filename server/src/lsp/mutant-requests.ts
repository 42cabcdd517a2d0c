import type { Connection } from 'vscode-languageserver';
import { remembered } from '../base/collections';
import { problemLines, retestNotice, retestRows } from '../present/retest';
import * as protocol from '../protocol';
import { mutantDetail } from '../service/mutant-detail';
import { RetestQueue } from '../service/retest-queue';
import type { Folder, Session } from './session';
import { rowFindings } from './tree';

/** Handles the requests about mutants. The function returned stops any re-test that is running. */
export function handleMutantRequests(connection: Connection, session: Session): () => Promise<void> {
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

  const queues = new Map<Folder, RetestQueue>();
  connection.onRequest(protocol.retest, async (wanted, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    if (token.isCancellationRequested) cancellation.abort();
    const refs = 'id' in wanted ? [wanted] : [...wanted.findings, ...(await mutantsInRows(session, wanted.rows))];
    if (refs.length === 0) return notRun('There is no open mutant here to re-test.');
    const report = await session.withFindings(refs, (_, findings, folder) =>
      remembered(queues, folder, () => new RetestQueue(folder.live)).retest(findings, {
        signal: cancellation.signal,
        onProgress: (message) => void connection.sendNotification(protocol.retestProgress, { message }),
        onLine: (line) => void connection.sendNotification(protocol.retestProgress, { line }),
      }),
    );
    if ('refused' in report) return notRun(report.refused);
    const details = [...retestRows(report), ...report.problems.flatMap((problem) => problemLines(problem, ''))];
    const command = report.problems[0]?.command ?? null;
    const folder = session.folders.get(refs[0]?.folder ?? '') as Folder;
    return { outcome: report.outcome, message: session.inFolder(folder, retestNotice(report)), command, details };
  });

  return async () => {
    await Promise.all([...queues.values()].map((queue) => queue.stop()));
  };
}

function notRun(message: string): protocol.RetestAnswer {
  return { outcome: 'not-run', message, command: null, details: [] };
}

async function mutantsInRows(session: Session, rows: readonly string[]): Promise<protocol.FindingRef[]> {
  return (await Promise.all(rows.map((row) => rowFindings(session, row, ['survivor', 'uncovered-mutant'])))).flat();
}
