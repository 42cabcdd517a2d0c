import { count } from '../../base/words';
import { refusal } from '../../model/plan';
import { allowScopes, isRealReason, minimumReasonLength } from '../../model/reason';
import { type AllowRequest, planAllow } from '../../service/allow';
import { planRemoveFaulty } from '../../service/fix';
import { withFindings } from '../../service/judged';
import { ledgerCaveat, type MarkPlan, type MarkPlans, planMark } from '../../service/mark';
import { planReopen } from '../../service/reopen';
import { artifactFlag, jobFlag, openFolder, type Outcome, tell } from '../open';
import { type Command, type Flag, type Input, UsageError } from '../usage';

const reasonFlag: Flag = { value: 'TEXT', required: true, help: `Why, in at least ${minimumReasonLength} characters.` };

export const mark: Command = {
  name: 'mark',
  summary: 'Record that mutants are equivalent: no test could tell them from the original.',
  operand: 'ID...',
  flags: {
    reason: reasonFlag,
    in: {
      value: ['tool', 'ledger'],
      help: "Where to record it. The default is the tool's own mechanism when that is exact, and the ledger when the tool has none.",
    },
    'accept-collateral': { help: "Use the tool's mechanism even though it silences other mutants too." },
    artifact: artifactFlag,
  },
  async run(input, terminal) {
    const reason = reasonOf(input);
    const outcome = await openFolder(input, terminal).edit(async (judged) => {
      const choices = await withFindings(judged, input.operands, (findings) => planMark(judged, findings, reason));
      return 'refused' in choices ? choices : choose(choices, input.text('in'), input.has('accept-collateral'));
    });
    return tell(outcome, terminal);
  },
};

export const allow: Command = {
  name: 'allow',
  summary: 'Add skips to the allow-list.',
  operand: 'ID...',
  flags: {
    reason: reasonFlag,
    owner: { value: 'NAME', required: true, help: 'Who answers for the skip.' },
    'runs-for-real': { value: 'TEXT', required: true, help: 'Where the test does run, or "none".' },
    scope: {
      value: allowScopes,
      help: 'What an entry covers: this test (the default), all that its construct skips, the conditional skips of its file, every skip for its component, or its kind of construct in this file.',
    },
    expires: { value: 'YYYY-MM-DD', help: 'The last day on which the entry holds.' },
    job: { value: 'NAME', help: 'Judge as this CI job does, and let the entry apply in it alone.' },
    artifact: artifactFlag,
  },
  async run(input, terminal) {
    const entry: AllowRequest = {
      scope: (input.text('scope') ?? 'test') as AllowRequest['scope'],
      reason: reasonOf(input),
      owner: filled(input, 'owner'),
      runsForReal: filled(input, 'runs-for-real'),
      expires: input.text('expires'),
      job: input.text('job'),
    };
    const outcome = await openFolder(input, terminal).edit((judged) =>
      withFindings(judged, input.operands, (findings) => planAllow(judged, findings, entry)),
    );
    return tell(outcome, terminal);
  },
};

export const reopen: Command = {
  name: 'reopen',
  summary: 'Remove the entry or suppression that excuses a finding.',
  operand: 'ID',
  flags: { job: jobFlag, artifact: artifactFlag },
  async run(input, terminal) {
    const outcome = await openFolder(input, terminal).edit(async (judged) =>
      withFindings(judged, input.operands, ([one]) => planRemoveFaulty(one) ?? planReopen(judged, one.review)),
    );
    return tell(outcome, terminal);
  },
};

function choose(
  { tool, ledger, usual }: MarkPlans,
  where: string | undefined,
  acceptsCollateral: boolean,
): Outcome<MarkPlan> {
  const chosen = where === undefined ? (usual ?? tool) : where === 'tool' ? tool : ledger;
  if ('refused' in chosen) return chosen === tool ? { ...chosen, details: ['Use --in ledger instead.'] } : chosen;
  if (chosen === ledger) return { ...chosen, details: [ledgerCaveat] };
  const others = chosen.collateral.map((line) => `  ${line}`);
  if (others.length === 0) return chosen;
  if (acceptsCollateral)
    return { ...chosen, details: [`It also silences ${count(others.length, 'other mutant')}:`, ...others] };
  return {
    ...refusal(`Nothing was written: ${chosen.mechanism} would also silence ${count(others.length, 'other mutant')}.`),
    details: [
      ...others,
      'Choose one:',
      `  --in ledger                    ${ledgerCaveat}`,
      '  --in tool --accept-collateral  The tool obeys it, and stops testing the mutants above too.',
    ],
  };
}

function reasonOf(input: Input): string {
  const reason = filled(input, 'reason');
  if (!isRealReason(reason))
    throw new UsageError(
      `--reason must have at least ${minimumReasonLength} characters: say why, for the next reader.`,
    );
  return reason;
}

function filled(input: Input, name: string): string {
  const value = input.text(name)?.trim() ?? '';
  if (value === '') throw new UsageError(`--${name} must not be empty.`);
  return value;
}
