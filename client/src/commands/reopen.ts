import * as protocol from '../../../server/src/protocol';
import { unlessRefused } from '../notifications';
import { applyPlan } from './apply-plan';
import { chooseFindings, type Wanted } from './choose-findings';
import type { Services } from './command';
import { givenRows } from './given-rows';

const reviewed: Wanted = {
  title: 'Reopen Reviewed Finding',
  kinds: ['survivor', 'uncovered-mutant', 'skip'],
  state: 'reviewed',
  noun: 'reviewed finding',
  several: true,
};

export async function reopen({ server }: Services, ...given: unknown[]): Promise<void> {
  const exceptions = (givenRows(given, true) ?? []).filter(({ type }) => type === 'exception').map(({ key }) => key);
  const findings = exceptions.length > 0 ? [] : await chooseFindings(server, reviewed, given);
  if (exceptions.length + findings.length === 0) return;
  await applyPlan(
    unlessRefused(await server.request(protocol.planReopen, exceptions.length > 0 ? { exceptions } : { findings })),
  );
}
