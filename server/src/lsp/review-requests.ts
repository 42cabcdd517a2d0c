import type { Connection } from 'vscode-languageserver';
import { count } from '../base/words';
import type { Finding } from '../model/finding';
import { allSkips, openSkipOf, planAllow, planReopen } from '../service/allow';
import { planFloors, planIgnore } from '../service/floors';
import { ledgerCaveat, planMark } from '../service/mark';
import { editPlan } from './edits';
import { pathOf, type Session } from './session';
import { exceptionOfKey } from './tree';
import * as protocol from '../protocol';

export const findingIsGone: protocol.Refusal = {
  refused: 'This finding is gone: the reports or the code have changed since it was shown.',
};

/** The requests that plan an edit. The client applies it, so that it can be undone. */
export function handleReviewRequests(connection: Connection, session: Session): void {
  connection.onRequest(protocol.planEquivalent, ({ findings, reason }) => equivalentChoices(session, findings, reason));

  connection.onRequest(protocol.allowOptions, async (ref) => {
    const found = await session.find(ref);
    if (found === null) return findingIsGone;
    const skip = openSkipOf(found.finding);
    if ('refused' in skip) return skip;
    const { live } = found.folder;
    const { evidence } = await live.settled();
    const analysis = await live.analysis();
    const [broken] = evidence.problems.filter(({ file }) => file.includes('allowlist'));
    if (broken !== undefined)
      return { refused: `${broken.file}:${broken.span?.start.line ?? 1}: ${broken.message} Correct it first.` };
    const scopes = analysis.reviews.lists.allowScopes(skip, allSkips(evidence));
    const known = analysis.reviews.lists.suggest(skip, found.finding.file);
    const owner = known.owner ?? (await live.project.userName());
    return { test: skip.test, scopes, reason: skip.reason ?? '', owner, runsForReal: known.runsForReal ?? 'none' };
  });

  connection.onRequest(protocol.planAllow, async ({ folder: uri, id, ...entry }) => {
    const found = await session.find({ folder: uri, id });
    if (found === null) return findingIsGone;
    const { folder, finding } = found;
    return editPlan(
      session,
      folder,
      planAllow(finding, entry, await folder.live.analysis(), (await folder.live.settled()).evidence),
    );
  });

  connection.onRequest(protocol.planReopen, async (target) => {
    const found = 'exception' in target ? await exceptionOfKey(session, target.exception) : await session.find(target);
    if (found === null) return findingIsGone;
    const { review } = 'finding' in found ? found.finding : found.exception;
    return editPlan(session, found.folder, await planReopen(review, await found.folder.live.analysis()));
  });

  connection.onRequest(protocol.planIgnore, ({ uri }) => {
    const path = pathOf(uri) ?? '';
    for (const folder of session.folders.values()) {
      const { root, store, files } = folder.live.project;
      const report = store.reports.find((candidate) => root.absolute(candidate.path) === path);
      if (report !== undefined) return editPlan(session, folder, planIgnore(report.path, files));
    }
    return { refused: 'That file is not one of the reports that were found.' };
  });

  connection.onRequest(protocol.planFloors, async ({ folder: uri }) => {
    const folder = session.folders.get(uri) ?? session.placeOf(uri)?.folder;
    if (folder === undefined) return { refused: 'That folder is not open.' };
    return editPlan(session, folder, planFloors(await folder.live.settled(), folder.live.project.files));
  });
}

async function equivalentChoices(
  session: Session,
  refs: readonly protocol.FindingRef[],
  reason: string,
): Promise<{ readonly choices: readonly protocol.MarkChoice[] } | protocol.Refusal> {
  const folder = session.folders.get(refs[0]?.folder ?? '');
  if (folder === undefined) return findingIsGone;
  if (refs.some((ref) => ref.folder !== folder.uri))
    return { refused: 'Mark the mutants of one workspace folder at a time.' };
  const ids = new Set(refs.map(({ id }) => id));
  const findings: Finding[] = (await folder.live.settled()).findings.filter(
    (finding) => finding.mutant !== undefined && ids.has(finding.id),
  );
  if (findings.length < ids.size) return findingIsGone;
  const planned = await planMark(findings, reason, await folder.live.analysis(), folder.live.project.files);
  if ('refused' in planned) return planned;

  const [tool, ledger] = [editPlan(session, folder, planned.tool), editPlan(session, folder, planned.ledger)];
  const inLedger: protocol.MarkChoice[] =
    'refused' in ledger
      ? []
      : [{ ...ledger, where: 'ledger', label: 'Record it in the ledger', detail: ledgerCaveat, collateral: [] }];
  if ('refused' in tool || 'refused' in planned.tool) return 'refused' in ledger ? ledger : { choices: inLedger };
  const { mechanism, collateral } = planned.tool;
  const detail =
    collateral.length === 0
      ? 'The tool obeys it, and it silences nothing else.'
      : `The tool obeys it, but it also silences ${count(collateral.length, 'other mutant')}.`;
  const inTool: protocol.MarkChoice = { ...tool, where: 'tool', label: `Write ${mechanism}`, detail, collateral };
  // The ledger may be closed to us, as when it does not parse; the collateral then still has to be seen and accepted.
  if (collateral.length > 0 && 'refused' in ledger) return { refused: `${ledger.refused} ${detail}` };
  return { choices: collateral.length === 0 ? [inTool] : [...inLedger, inTool] };
}
