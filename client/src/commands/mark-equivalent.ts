import * as protocol from '../../../server/src/protocol';
import { unlessRefused } from '../notifications';
import { applyPlan } from './apply-plan';
import { askReason } from './ask';
import { chooseFindings, mutants } from './choose-findings';
import { chooseMechanism } from './choose-mechanism';
import type { Services } from './command';

const title = 'Mark Mutant as Equivalent';

export async function markEquivalent({ server, documents }: Services, ...given: unknown[]): Promise<void> {
  const findings = await chooseFindings(server, { ...mutants, title, several: true }, given);
  if (findings.length === 0) return;
  const plan = async (reason: string): Promise<readonly protocol.MarkChoice[]> =>
    unlessRefused(await server.request(protocol.planEquivalent, { findings, reason })).choices;

  let choice = await chooseMechanism(await plan('(your reason goes here)'), title, documents);
  if (!choice) return;
  const reason = await askReason({
    title: `${title}: ${choice.label}`,
    prompt: `Why can no test tell ${findings.length === 1 ? 'this mutant' : `these ${findings.length} mutants`} from the real code?`,
    placeHolder: 'For example: at equality both branches give the same result',
  });
  if (reason === undefined) return;

  // The code or the report may have changed while the user typed, and they must see all that they silence.
  while (choice) {
    const choices = await plan(reason);
    const accepted: protocol.MarkChoice = choice;
    const same = choices.find(
      ({ where, collateral }) =>
        where === accepted.where && collateral.every((one) => accepted.collateral.includes(one)),
    );
    if (same) return await applyPlan(same);
    choice = await chooseMechanism(choices, title, documents);
  }
}
