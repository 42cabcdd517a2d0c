import * as vscode from 'vscode';
import * as protocol from '../../../server/src/protocol';
import { unlessRefused } from '../notifications';
import { count, plainText } from '../plain-text';
import { applyPlan } from './apply-plan';
import { askReason, askRequired, othersAffected } from './ask';
import { chooseFindings } from './choose-findings';
import type { Services } from './command';

const title = 'Add Skip to Allow-list';

export async function allowSkip({ server }: Services, ...given: unknown[]): Promise<void> {
  const findings = await chooseFindings(
    server,
    { title, kinds: ['skip'], state: 'open', noun: 'unreviewed skip', several: true },
    given,
  );
  if (findings.length === 0) return;
  const options = unlessRefused(await server.request(protocol.allowOptions, { findings }));
  const { name } = options;

  const scopes = options.scopes.map(({ scope, label, covers }) => {
    const others = covers - findings.length;
    return {
      label: plainText(label),
      description: `covers ${count(covers, 'skip')} (${others === 0 ? 'no other' : count(others, 'other')})`,
      detail: options.widened.includes(scope)
        ? "Wider than its name says, because a team's own checker may read the list"
        : undefined,
      scope,
      affected: othersAffected(others, 'skip'),
    };
  });
  const chosen =
    scopes.length === 1
      ? scopes[0]
      : await vscode.window.showQuickPick(scopes, {
          // A title wraps, where a placeholder would be cut off before the line number.
          title: plainText(`${title} · ${name}`),
          placeHolder: 'What should the entry cover?',
          ignoreFocusOut: true,
        });
  if (!chosen) return;

  const reason = await askReason({
    title: `${title}: Reason (1/3)`,
    prompt: `Why may ${name} be skipped? ${chosen.affected}`,
    value: options.reason,
  });
  if (reason === undefined) return;
  const owner = await askRequired(
    {
      title: `${title}: Owner (2/3)`,
      prompt: `Which person or team answers for ${name}? ${chosen.affected}`,
      value: options.owner,
    },
    'Name a person or a team.',
  );
  if (owner === undefined) return;
  const runsForReal = await askRequired(
    {
      title: `${title}: Where It Runs (3/3)`,
      prompt: `In which CI job does ${name} run for real, or nowhere? ${chosen.affected}`,
      value: options.runsForReal,
    },
    'Name a CI job, or write "nowhere".',
  );
  if (runsForReal === undefined) return;

  const entry = { findings, scope: chosen.scope, reason, owner, runsForReal };
  await applyPlan(unlessRefused(await server.request(protocol.planAllow, entry)));
}
