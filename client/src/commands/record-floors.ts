import * as protocol from '../../../server/src/protocol';
import { openLocation } from '../locations';
import { unlessRefused } from '../notifications';
import { applyPlan } from './apply-plan';
import { chooseFolder } from './choose-folder';
import type { Services } from './command';

export async function recordFloors({ server }: Services): Promise<void> {
  const folder = await chooseFolder('Record the coverage floors of which folder?');
  if (folder === undefined) return;
  const plan = unlessRefused(await server.request(protocol.planFloors, { folder }));
  await applyPlan(plan);
  const [file] = plan.edits;
  if (file?.edits[0]) await openLocation({ uri: file.uri, range: file.edits[0].range });
}
