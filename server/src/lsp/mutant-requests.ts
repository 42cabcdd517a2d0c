import type { Connection } from 'vscode-languageserver';
import { remembered } from '../base/collections';
import { isMutantFinding } from '../model/findings';
import { findingsOf } from '../present/gaps/gaps';
import { problemLines, retestNotice, retestRows } from '../present/retest';
import { gapsUnder } from '../present/tree/tree';
import * as protocol from '../protocol';
import { mutantDetail } from '../service/mutant-detail';
import { RetestQueue } from '../service/retest-queue';
import type { Folder, Session } from './session';
import { parseKey, treeChildren } from './tree';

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
        onProgress: (message) =>
          void connection.sendNotification(protocol.retestProgress, { id: findings[0].id, message }),
      }),
    );
    if ('refused' in report) return notRun(report.refused);
    const details = [...retestRows(report), ...report.problems.flatMap((problem) => problemLines(problem, ''))];
    const command = report.problems[0]?.command ?? null;
    return { outcome: report.outcome, message: retestNotice(report), command, details };
  });

  return async () => {
    await Promise.all([...queues.values()].map((queue) => queue.stop()));
  };
}

function notRun(message: string): protocol.RetestAnswer {
  return { outcome: 'not-run', message, command: null, details: [] };
}

/** The open mutants at any depth under rows of the view, also those on later pages. */
async function mutantsInRows(session: Session, rows: readonly string[]): Promise<protocol.FindingRef[]> {
  const refs: protocol.FindingRef[] = [];
  for (const row of rows) {
    const { folder, key } = parseKey(session, row);
    if (folder !== undefined && (key.level === 'file' || key.level === 'function')) {
      // One row of a function may stand for several mutants.
      const gaps = await gapsUnder(key, folder.live.viewed(folder.name, await folder.live.settled()), null);
      const mutants = gaps.flatMap(findingsOf).filter(isMutantFinding);
      refs.push(...mutants.map(({ id }) => ({ folder: folder.uri, id })));
    } else {
      const nodes = await treeChildren(session, row, ['survivor', 'uncovered-mutant']);
      refs.push(
        ...(await mutantsInRows(
          session,
          nodes.flatMap(({ key, hasChildren }) => (hasChildren ? key : [])),
        )),
      );
    }
  }
  return refs;
}
