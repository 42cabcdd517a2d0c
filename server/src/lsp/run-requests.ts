import type { Connection } from 'vscode-languageserver';
import { installCommandIn, type RunResult } from '../model/run';
import { invocationLine, runLines, runSentence } from '../present/steps';
import { proofSentences } from '../present/proof';
import { testFigures, verdictSentence } from '../present/summary';
import * as protocol from '../protocol';
import { prove } from '../service/prove';
import { runTools, type RunRequest, type RunWatcher } from '../service/run';
import { functionAround } from '../service/gaps';
import { pull } from '../service/sharing/pull';
import type { Folder, Session } from './session';
import { parseKey } from './tree';

/** Handles the requests to run the project's tools. The function returned stops the run that is going on. */
export function handleRunRequests(connection: Connection, session: Session): () => Promise<void> {
  let running: { readonly cancellation: AbortController; readonly answer: Promise<unknown> } | undefined;
  connection.onRequest(protocol.run, (params, token) => {
    // Two runs of one project would compete for its build folder and its ports.
    if (running !== undefined) return { refused: 'A run is going on. Wait for it, or cancel it.' };
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    if (token.isCancellationRequested) cancellation.abort();
    const answer = run(connection, session, params, cancellation.signal).finally(() => (running = undefined));
    running = { cancellation, answer };
    return answer;
  });
  connection.onRequest(protocol.pull, () => pullAll(session));
  return async () => {
    running?.cancellation.abort();
    await Promise.allSettled([running?.answer]);
  };
}

async function pullAll(session: Session): Promise<{ message: string } | protocol.RefusedRequest> {
  const said: string[] = [];
  let hasPulled = false;
  for (const folder of session.folders.values()) {
    const outcome = await pull(folder.live);
    hasPulled ||= 'summary' in outcome;
    const lines = 'refused' in outcome ? [outcome.refused] : [outcome.summary, ...outcome.details];
    said.push(session.inFolder(folder, lines.join(' ')));
    folder.live.refresh();
    await folder.live.settled();
  }
  return hasPulled ? { message: said.join(' ') } : { refused: said.join(' ') || 'No folder is open.' };
}

async function run(
  connection: Connection,
  session: Session,
  params: protocol.RunParams,
  signal: AbortSignal,
): Promise<protocol.RunAnswer | protocol.RefusedRequest> {
  const wanted = await requestsOf(session, params);
  if ('refused' in wanted) return wanted;
  const show = (progress: protocol.Progress): void => void connection.sendNotification(protocol.runProgress, progress);
  const figures: string[] = [];
  const results: RunResult[] = [];
  const refusals: string[] = [];
  let holds = true;
  for (const { folder, request } of wanted) {
    if (signal.aborted) break;
    const watcher: RunWatcher = {
      signal,
      onProgress: (words) => show({ message: session.inFolder(folder, words) }),
      onCommand: (step, command) => show({ line: `$ ${invocationLine(command, step)}` }),
      onLine: (line) => show({ line }),
      onResults: () => folder.live.refresh(),
    };
    const outcome =
      params.what === 'prove'
        ? await prove(folder.live.onDisk(), { changedSince: params.base }, watcher)
        : await runTools(folder.live, request, watcher);
    folder.live.refresh();
    const verdict = await folder.live.settled();
    if ('refused' in outcome) refusals.push(session.inFolder(folder, outcome.refused));
    else if ('judged' in outcome) {
      const { verdict: own } = outcome.judged;
      const sentences = [verdictSentence(own), ...own.blockers, proofSentences(own, outcome.results)];
      holds &&= own.outcome === 'holds';
      results.push(outcome.run);
      figures.push(session.inFolder(folder, sentences.join(' ')));
    } else {
      results.push(outcome);
      if (params.what === 'tests') figures.push(session.inFolder(folder, testFigures(verdict)));
    }
  }
  if (results.length === 0 && !signal.aborted) return { refused: refusals.join(' ') || 'No folder is open.' };
  const worst = (['failed', 'not-run'] as const).find((bad) => results.some(({ outcome }) => outcome === bad));
  const all: RunResult = {
    outcome: signal.aborted ? 'cancelled' : (worst ?? 'done'),
    steps: results.flatMap(({ steps }) => steps),
    leftOut: results.flatMap(({ leftOut }) => leftOut),
    notes: [...results.flatMap(({ notes }) => notes), ...refusals],
  };
  const message =
    all.outcome === 'done' && figures.length > 0 ? [...figures, ...all.notes].join(' ') : runSentence(all);
  const install = all.steps.map((step) => installCommandIn(step.message)).find((command) => command !== null) ?? null;
  return { outcome: all.outcome, message, install, details: runLines(all), fails: !holds };
}

async function requestsOf(
  session: Session,
  { what, row, location, base = '' }: protocol.RunParams,
): Promise<{ folder: Folder; request: RunRequest }[] | protocol.RefusedRequest> {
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
