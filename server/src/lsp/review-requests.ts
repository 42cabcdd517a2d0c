import type { Connection } from 'vscode-languageserver';
import { count } from '../base/words';
import { namesOfFindings } from '../present/change-words';
import { exceptionOfKey } from '../present/tree/reviews';
import { allowOptions, planAllow } from '../service/allow';
import { planFloors } from '../service/floors';
import { ledgerCaveat, type MarkPlan, planMark } from '../service/mark';
import { planReopenAll } from '../service/reopen';
import { planIgnore } from '../service/reports';
import { editPlan } from './edits';
import { findingIsGone, pathOf, type Session } from './session';
import { parseKey } from './tree';
import * as protocol from '../protocol';

/** The requests that plan an edit. The client applies it, so that it can be undone. */
export function handleReviewRequests(connection: Connection, session: Session): void {
  connection.onRequest(protocol.planEquivalent, ({ findings: refs, reason }) =>
    session.withFindings(refs, async (judged, findings, folder) => {
      const planned = await planMark(judged, findings, reason);
      if ('refused' in planned) return planned;
      const choices: protocol.MarkChoice[] = [];
      // A ledger that cannot be written must not push the user into silencing more than was asked for.
      if (planned.usual !== planned.tool && 'refused' in planned.ledger) return planned.ledger;
      for (const choice of planned.offered) {
        const plan = editPlan(session, folder, choice);
        if ('refused' in plan) return plan;
        choices.push({ ...plan, ...wordsFor(choice), where: choice.where, collateral: choice.collateral });
      }
      return { name: session.withFolder(folder, namesOfFindings(findings)), choices };
    }),
  );

  connection.onRequest(protocol.allowOptions, ({ findings }) =>
    session.withFindings(findings, async (judged, skips, folder) => {
      const options = await allowOptions(judged, skips);
      return 'refused' in options ? options : { ...options, name: session.withFolder(folder, options.name) };
    }),
  );

  connection.onRequest(protocol.planAllow, ({ findings: refs, ...entry }) =>
    session.withFindings(refs, (judged, findings, folder) =>
      editPlan(session, folder, planAllow(judged, findings, entry)),
    ),
  );

  connection.onRequest(protocol.planReopen, async (target) => {
    if ('findings' in target)
      return session.withFindings(target.findings, async (judged, findings, folder) =>
        editPlan(session, folder, await planReopenAll(judged, findings, [])),
      );
    const rows = target.exceptions.map((key) => parseKey(session, key));
    const folder = rows[0]?.folder;
    if (folder === undefined) return findingIsGone;
    if (rows.some((row) => row.folder !== folder))
      return { refused: 'Choose the reviews of one workspace folder at a time.' };
    const judged = await folder.live.judge();
    const exceptions = rows.flatMap(({ key }) => exceptionOfKey(key, judged.verdict.evidence.exceptions) ?? []);
    return exceptions.length < rows.length
      ? findingIsGone
      : editPlan(session, folder, await planReopenAll(judged, [], exceptions));
  });

  connection.onRequest(protocol.planIgnore, async ({ uri }) => {
    for (const folder of session.folders.values()) {
      const plan = planIgnore(await folder.live.analysed(), pathOf(uri) ?? '');
      if (plan !== null) return editPlan(session, folder, plan);
    }
    return { refused: 'That file is not one of the reports that were found.' };
  });

  connection.onRequest(protocol.planFloors, async ({ folder: uri }) => {
    const folder = session.folders.get(uri) ?? session.placeOf(uri)?.folder;
    if (folder === undefined) return { refused: 'That folder is not open.' };
    return editPlan(session, folder, planFloors(await folder.live.judge()));
  });
}

function wordsFor({ where, mechanism, collateral }: MarkPlan): { label: string; detail: string } {
  if (where === 'ledger') return { label: 'Record it in the ledger', detail: ledgerCaveat };
  const others =
    collateral.length === 0
      ? 'and it silences nothing else'
      : `but it also silences ${count(collateral.length, 'other mutant')}`;
  return { label: `Write ${mechanism}`, detail: `The tool obeys it, ${others}.` };
}
