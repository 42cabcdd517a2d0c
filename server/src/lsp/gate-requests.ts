import type { Connection } from 'vscode-languageserver';
import type { Plan, Refusal } from '../model/plan';
import { countsByKind } from '../present/baseline-words';
import * as protocol from '../protocol';
import { planBaseline } from '../service/baseline/baseline';
import { planInit } from '../service/init/init';
import type { Judged } from '../service/judged';
import { editPlan } from './edits';
import type { Session } from './session';

type Detailed = (Plan & Pick<protocol.GatePlan, 'details' | 'preview'>) | Refusal;

/** The requests that set up a folder's gate. The client applies their edits, so that they can be undone. */
export function handleGateRequests(connection: Connection, session: Session): void {
  const planned = async (
    uri: string,
    plan: (judged: Judged) => Promise<Detailed>,
  ): Promise<protocol.GatePlan | protocol.RefusedRequest> => {
    const folder = session.folders.get(uri) ?? session.placeOf(uri)?.folder;
    if (folder === undefined) return { refused: 'That folder is not open.' };
    const outcome = await plan(await folder.live.judge());
    if ('refused' in outcome) return { refused: outcome.refused };
    const preview = outcome.preview && {
      ...outcome.preview,
      question: session.inFolder(folder, outcome.preview.question),
    };
    return { ...editPlan(session, folder, outcome), details: outcome.details, preview };
  };
  connection.onRequest(protocol.planInit, ({ folder }) => planned(folder, planInit));
  connection.onRequest(protocol.planBaseline, ({ folder }) => planned(folder, previewedBaseline));
}

async function previewedBaseline(judged: Judged): Promise<Detailed> {
  const plan = await planBaseline(judged);
  if ('refused' in plan || plan.added.length === 0) return plan;
  const question = `Tolerate ${countsByKind(plan.added)} from now on?`;
  return { ...plan, preview: { question, changes: plan.changes } };
}
