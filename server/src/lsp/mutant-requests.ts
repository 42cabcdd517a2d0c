import type { Connection } from 'vscode-languageserver';
import { coveringTests } from '../analysis/mutants/covering-tests';
import { shortChange } from '../analysis/mutants/mutant-findings';
import { applyEdits } from '../base/edit';
import { testBrief } from '../present/test-brief';
import { retestFinding } from '../service/retest';
import { findingIsGone } from './review-requests';
import type { Session } from './session';
import * as protocol from '../protocol';

const mostTests = 50;

/** Handles the requests about one mutant. The function returned stops any re-test that is running. */
export function handleMutantRequests(connection: Connection, session: Session): () => Promise<void> {
  connection.onRequest(protocol.mutantDetail, async (ref) => {
    const found = await session.find(ref);
    const mutant = found?.finding.mutant;
    if (found === null || mutant === undefined) return findingIsGone;
    const { folder, finding } = found;
    const { surroundings, files } = folder.live.project;
    const { tests } = await coveringTests([mutant], mostTests, await folder.live.analysis(), surroundings);
    const { file, range, replacement, outdated } = mutant;
    const text = file === null ? null : files.text(file);
    return {
      location: session.itemOf(folder, finding).location,
      title: shortChange(mutant),
      mutatedText:
        text === null || range === null || replacement === null || outdated
          ? null
          : applyEdits(text.text, [{ ...range, text: replacement }]),
      tests: tests.map((test) => ({
        name: test.name,
        location: test.file === null ? null : session.lineLocation(folder, test.file, test.line ?? 1),
      })),
      brief: await testBrief(finding, mutant, tests, surroundings),
    };
  });

  const running = new Map<AbortController, Promise<unknown>>();
  connection.onRequest(protocol.retest, async (ref, token) => {
    const found = await session.find(ref);
    if (found === null) return { outcome: 'not-run' as const, message: findingIsGone.refused, command: null };
    const { live } = found.folder;
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    if (token.isCancellationRequested) cancellation.abort();
    const retest = retestFinding(live.project, found.finding, cancellation.signal, (message) => {
      void connection.sendNotification(protocol.retestProgress, { id: ref.id, message });
    });
    running.set(cancellation, retest);
    const { outcome, message, command } = await retest.finally(() => running.delete(cancellation));
    live.refresh();
    await live.settled();
    return { outcome, message, command };
  });

  return async () => {
    for (const cancellation of running.keys()) cancellation.abort();
    await Promise.allSettled(running.values());
  };
}
