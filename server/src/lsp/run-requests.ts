import type { Connection } from 'vscode-languageserver';
import type { RunResult } from '../model/run';
import { invocationLine, runLines, runSentence, stepHeading } from '../present/steps';
import * as protocol from '../protocol';
import { runTools, type RunRequest } from '../service/run';
import { functionAround } from '../service/run-targets';
import type { Folder, Session } from './session';
import { parseKey } from './tree';

/** Handles the requests to run the project's tools. The function returned stops the run that is going on. */
export function handleRunRequests(connection: Connection, session: Session): () => Promise<void> {
  let running: { readonly cancellation: AbortController; readonly answer: Promise<unknown> } | undefined;
  connection.onRequest(protocol.run, (params, token) => {
    // Two runs would write the same reports, and each would stamp the other's.
    if (running !== undefined) return { refused: 'A run is going on. Wait for it, or cancel it.' };
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    if (token.isCancellationRequested) cancellation.abort();
    const answer = run(connection, session, params, cancellation.signal).finally(() => (running = undefined));
    running = { cancellation, answer };
    return answer;
  });
  return async () => {
    running?.cancellation.abort();
    await Promise.allSettled([running?.answer]);
  };
}

async function run(
  connection: Connection,
  session: Session,
  params: protocol.RunParams,
  signal: AbortSignal,
): Promise<protocol.RunAnswer | protocol.Refusal> {
  const wanted = await requestsOf(session, params);
  if ('refused' in wanted) return wanted;
  const show = (message: string, heading?: string): void =>
    void connection.sendNotification(protocol.runProgress, { message, heading });
  const results: RunResult[] = [];
  const refusals: string[] = [];
  for (const { folder, request } of wanted) {
    if (signal.aborted) break;
    const result = await runTools(folder.live, request, {
      signal,
      onCommand: (step, command) => show(invocationLine(command), stepHeading(step)),
      onLine: (line) => show(line),
    });
    if ('refused' in result) refusals.push(wanted.length > 1 ? `${folder.name}: ${result.refused}` : result.refused);
    else results.push(result);
    folder.live.refresh();
    await folder.live.settled();
  }
  if (results.length === 0 && !signal.aborted) return { refused: refusals.join(' ') || 'No folder is open.' };
  const worst = (['not-run', 'failed'] as const).find((bad) => results.some(({ outcome }) => outcome === bad));
  const all: RunResult = {
    outcome: signal.aborted ? 'cancelled' : (worst ?? 'done'),
    steps: results.flatMap(({ steps }) => steps),
    notes: [...results.flatMap(({ notes }) => notes), ...refusals],
  };
  return { outcome: all.outcome, message: runSentence(all), details: runLines(all) };
}

async function requestsOf(
  session: Session,
  { what, row, location, base = '' }: protocol.RunParams,
): Promise<{ folder: Folder; request: RunRequest }[] | protocol.Refusal> {
  if (what !== 'file' && what !== 'function') {
    const own = row === undefined ? undefined : parseKey(session, row).folder;
    const request: RunRequest =
      what === 'changed' ? { changedSince: base } : what === 'mutation' ? { kinds: ['mutation'] } : {};
    return (own === undefined ? [...session.folders.values()] : [own]).map((folder) => ({ folder, request }));
  }
  const place = location === undefined ? null : session.placeOf(location.uri);
  if (location === undefined || place === null) return { refused: 'Open a source file of this workspace first.' };
  const { folder, file } = place;
  const line = location.range.start.line + 1;
  const lines = what === 'file' ? undefined : await functionAround(folder.live, file, line);
  if (lines === null)
    return {
      refused: `Line ${line} of ${file} is in no function. Move the cursor into one, or use "Mutate This File".`,
    };
  return [{ folder, request: { paths: [{ path: folder.live.root.absolute(file), lines }] } }];
}
