import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { unlessRefused } from '../notifications';
import { count, plainText } from '../plain-text';
import { applyPlan } from './apply-plan';
import { askReason, askRequired } from './ask';
import { chooseFindings } from './choose-findings';
import type { Services } from './command';

const title = 'Add Skip to Allow-list';

export async function allowSkip({ server }: Services, ...given: unknown[]): Promise<void> {
  const [finding] = await chooseFindings(
    server,
    { title, kinds: ['skip'], state: 'open', noun: 'unreviewed skip' },
    given,
  );
  if (!finding) return;
  const options = unlessRefused(await server.request(protocol.allowOptions, finding));

  const scopes = options.scopes.map(({ scope, label, covers }) => ({
    label: plainText(label),
    description: `covers ${count(covers, 'skip')}`,
    scope,
  }));
  const chosen =
    scopes.length === 1
      ? scopes[0]
      : await vscode.window.showQuickPick(scopes, {
          title,
          placeHolder: `What should the entry for ${options.test} cover?`,
          ignoreFocusOut: true,
        });
  if (!chosen) return;

  const reason = await askReason({
    title: `${title}: Reason (1/3)`,
    prompt: `Why may ${options.test} be skipped?`,
    value: options.reason,
  });
  if (reason === undefined) return;
  const owner = await askRequired(
    { title: `${title}: Owner (2/3)`, prompt: 'Which person or team answers for this skip?', value: options.owner },
    'Name a person or a team.',
  );
  if (owner === undefined) return;
  const runsForReal = await askRequired(
    {
      title: `${title}: Where It Runs (3/3)`,
      prompt: 'Where does this test run for real? Name the CI job, or say that it runs nowhere.',
      value: options.runsForReal,
    },
    'Name a CI job, or write "nowhere".',
  );
  if (runsForReal === undefined) return;

  const entry = { ...finding, scope: chosen.scope, reason, owner, runsForReal };
  await applyPlan(unlessRefused(await server.request(protocol.planAllow, entry)));
}
