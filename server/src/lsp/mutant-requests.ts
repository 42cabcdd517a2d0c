import type { Connection } from 'vscode-languageserver';
import * as protocol from '../protocol';
import { mutantDetail } from '../service/mutant-detail';
import { retestFinding } from '../service/retest';
import type { Session } from './session';

/** Handles the requests about one mutant. The function returned stops any re-test that is running. */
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

  const running = new Map<AbortController, Promise<unknown>>();
  connection.onRequest(protocol.retest, async (ref, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    if (token.isCancellationRequested) cancellation.abort();
    const result = await session.withFindings([ref], async (judged, [finding], { live }) => {
      const retest = retestFinding(judged, finding, cancellation.signal, (message) => {
        void connection.sendNotification(protocol.retestProgress, { id: ref.id, message });
      });
      running.set(cancellation, retest);
      const { outcome, message, command } = await retest.finally(() => running.delete(cancellation));
      live.refresh();
      await live.settled();
      return { outcome, message, command };
    });
    return 'refused' in result ? { outcome: 'not-run' as const, message: result.refused, command: null } : result;
  });

  return async () => {
    for (const cancellation of running.keys()) cancellation.abort();
    await Promise.allSettled(running.values());
  };
}
