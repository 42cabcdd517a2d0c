import * as protocol from '../../../server/src/protocol';
import { unlessRefused } from '../notifications';
import { applyPlan } from './apply-plan';
import { askReason, othersAffected } from './ask';
import { chooseFindings, mutants } from './choose-findings';
import { chooseMechanism } from './choose-mechanism';
import type { Services } from './command';

const title = 'Mark Mutant as Equivalent';

export async function markEquivalent({ server, documents }: Services, ...given: unknown[]): Promise<void> {
  const findings = await chooseFindings(server, { ...mutants, title, several: true }, given);
  if (findings.length === 0) return;
  const plan = async (reason: string): Promise<protocol.MarkChoices> =>
    unlessRefused(await server.request(protocol.planEquivalent, { findings, reason }));

  const offer = await plan('(your reason goes here)');
  let choice = await chooseMechanism(offer, title, documents);
  if (!choice) return;
  const reason = await askReason({
    title: `${title}: ${choice.label}`,
    prompt: `Why can no test tell ${offer.name} from the real code? ${othersAffected(choice.collateral.length, 'mutant')}`,
    placeHolder: 'For example: at equality both branches give the same result',
  });
  if (reason === undefined) return;

  // The code or the report may have changed while the user typed, and they must see all that they silence.
  while (choice) {
    const now = await plan(reason);
    const accepted: protocol.MarkChoice = choice;
    const same = now.choices.find(
      ({ where, collateral }) =>
        where === accepted.where && collateral.every((one) => accepted.collateral.includes(one)),
    );
    if (same) return await applyPlan(same);
    choice = await chooseMechanism(now, title, documents);
  }
}
