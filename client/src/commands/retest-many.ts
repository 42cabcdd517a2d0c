import * as protocol from '../../../server/src/protocol';
import { activeFileEditor } from '../locations';
import { mutants } from './choose-findings';
import type { Services } from './command';
import { givenRows } from './given-rows';
import { needsTrust, retest, saveForTool } from './retest';
import { requireTrust } from './trust';

/** For a function's, a file's or a package's row in the view. */
export async function retestRow({ server }: Services, ...given: unknown[]): Promise<void> {
  const nodes = givenRows(given, true);
  if (!nodes || !requireTrust(needsTrust)) return;
  const rows = nodes.filter(({ finding }) => finding === undefined).map(({ key }) => key);
  const findings = nodes.flatMap(({ finding }) =>
    mutants.kinds.some((kind) => kind === finding?.kind) ? (finding ?? []) : [],
  );
  if (await saveForTool('Re-test All of These', null)) await retest(server, { findings, rows });
}

export async function retestFile({ server }: Services): Promise<void> {
  if (!requireTrust(needsTrust)) return;
  const uri = activeFileEditor()?.document.uri.toString();
  if (uri === undefined) throw new Error('Open the file whose mutants you want to re-test.');
  const { kinds, state } = mutants;
  const { items } = await server.request(protocol.findings, { kinds, state, uri, limit: Number.MAX_SAFE_INTEGER });
  const [first] = items;
  if (first === undefined) throw new Error('There is no surviving mutant in this file.');
  if (await saveForTool('Re-test This File', first.folder)) await retest(server, { findings: items, rows: [] });
}
