import * as protocol from '../../../server/src/protocol';
import { unlessRefused } from '../notifications';
import { applyPlan } from './apply-plan';
import { chooseFindings, type Wanted } from './choose-findings';
import { has, type Services } from './command';

const reviewed: Wanted = {
  title: 'Reopen Reviewed Finding',
  kinds: ['survivor', 'uncovered-mutant', 'skip'],
  state: 'reviewed',
  noun: 'reviewed finding',
};

export async function reopen({ server }: Services, ...given: unknown[]): Promise<void> {
  const [node] = given;
  const [target] =
    has(node, 'type') && node.type === 'exception'
      ? [{ exception: (node as protocol.TreeNode).key }]
      : await chooseFindings(server, reviewed, given);
  if (target) await applyPlan(unlessRefused(await server.request(protocol.planReopen, target)));
}
