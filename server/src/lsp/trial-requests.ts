import type { CancellationToken, Connection } from 'vscode-languageserver';
import type { FaultResult } from '../model/trial';
import { answerLines, answerSentence, faultLines, faultSentence, revertedWords, revertLines } from '../present/trials';
import * as protocol from '../protocol';
import { planSave, replayFaults, selectedFault, type TrialWatcher, tryFault } from '../service/try/faults';
import { tryRevert } from '../service/try/revert';
import { editPlan } from './edits';
import type { Jobs } from './jobs';
import { type Folder, positionOf, type Session } from './session';

const notInFolder = { refused: 'This file is in none of the workspace folders.' };

const mostKeptTrials = 10;

/** Handles the requests that run the tests against hand-made faults and old code. */
export function handleTrialRequests(connection: Connection, session: Session, jobs: Jobs): void {
  const onProgress = (message: string): void => void connection.sendNotification(protocol.trialProgress, { message });
  const watched = <Result>(
    folder: Folder,
    token: CancellationToken,
    action: (watcher: TrialWatcher) => Promise<Result>,
  ): Promise<Result> => jobs.run(folder, token, (watcher) => action({ ...watcher, onProgress }));
  const tried = new Map<number, { readonly folder: Folder; readonly result: FaultResult }>();
  connection.onRequest(protocol.tryFault, async ({ uri, range, replacement }, token) => {
    const place = session.placeOf(uri);
    if (place === null) return notInFolder;
    const { folder, file } = place;
    const span = { start: positionOf(range.start), end: positionOf(range.end) };
    const fault = selectedFault(folder.live, file, span, replacement);
    if (fault === null) return { refused: `${file} cannot be read.` };
    const request = { ...fault, file: folder.live.root.absolute(file) };
    const result = await watched(folder, token, (watcher) => tryFault(folder.live, request, watcher));
    // A time and not a count, so that a number from before a restart of the server names no later trial.
    const trial = performance.timeOrigin + performance.now();
    tried.set(trial, { folder, result });
    // Each holds a whole reading of the project.
    for (const old of [...tried.keys()].slice(0, -mostKeptTrials)) tried.delete(old);
    return {
      verdict: result.verdict,
      message: session.inFolder(folder, faultSentence(result)),
      details: faultLines(result),
      trial,
    };
  });

  connection.onRequest(protocol.planSaveFault, async ({ trial, reason }) => {
    const known = tried.get(trial);
    if (known === undefined) return { refused: 'That trial is no longer kept. Try the fault again.' };
    return editPlan(session, known.folder, await planSave(await known.folder.live.analysed(), known.result, reason));
  });

  connection.onRequest(protocol.replayFault, async ({ folder: uri, id }, token) => {
    const folder = session.folders.get(uri);
    if (folder === undefined) return notInFolder;
    const all = await watched(folder, token, (watcher) => replayFaults(folder.live, { ids: [id] }, watcher));
    const [one] = all.faults;
    return one === undefined
      ? { verdict: all.verdict, message: answerSentence(all), details: answerLines(all) }
      : { verdict: one.verdict, message: session.inFolder(folder, faultSentence(one)), details: faultLines(one) };
  });

  connection.onRequest(protocol.tryRevert, async ({ folder: uri, ref }, token) => {
    const folder = session.placeOf(uri)?.folder;
    if (folder === undefined) return notInFolder;
    const result = await watched(folder, token, (watcher) => tryRevert(folder.live, { ref }, watcher));
    const tests = result.tests.map(({ file, span, outcome }) => ({
      location: session.locationOf(folder, file, span),
      outcome,
      note: revertedWords[outcome],
    }));
    const message = session.inFolder(folder, answerSentence(result));
    return { verdict: result.verdict, message, details: revertLines(result), tests };
  });
}
