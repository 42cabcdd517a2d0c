import { count } from '../../base/words';
import { isRealReason, minimumReasonLength } from '../../model/reason';
import { type AllowEntry, planAllow, planReopen } from '../../service/allow';
import { ledgerCaveat, type MarkChoices, planMark } from '../../service/mark';
import { editProject, type Outcome } from '../edit';
import { artifactFlag, findingById, jobFlag, openProject } from '../open';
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
  run(input, terminal) {
    const reason = reasonOf(input);
    const project = openProject(input, terminal);
    return editProject(project, input, terminal, async (verdict) => {
      const findings = [...new Set(input.operands.map((id) => findingById(id, verdict)))];
      const choices = await planMark(findings, reason, await project.analysis(), project.files);
      return 'refused' in choices ? choices : choose(choices, input.text('in'), input.has('accept-collateral'));
    });
  },
};

export const allow: Command = {
  name: 'allow',
  summary: 'Add a skip to the allow-list.',
  operand: 'ID',
  flags: {
    reason: reasonFlag,
    owner: { value: 'NAME', required: true, help: 'Who answers for the skip.' },
    'runs-for-real': { value: 'TEXT', required: true, help: 'Where the test does run, or "none".' },
    scope: {
      value: ['test', 'component', 'file'],
      help: 'What the entry covers: this test (the default), every skip for its component, or its construct in this file.',
    },
    expires: { value: 'YYYY-MM-DD', help: 'The last day on which the entry holds.' },
    job: jobFlag,
    artifact: artifactFlag,
  },
  run(input, terminal) {
    const entry: AllowEntry = {
      scope: (input.text('scope') ?? 'test') as AllowEntry['scope'],
      reason: reasonOf(input),
      owner: filled(input, 'owner'),
      runsForReal: filled(input, 'runs-for-real'),
      expires: input.text('expires'),
    };
    const project = openProject(input, terminal);
    return editProject(project, input, terminal, async (verdict) =>
      planAllow(findingById(input.operands[0] ?? '', verdict), entry, await project.analysis(), verdict.evidence),
    );
  },
};

export const reopen: Command = {
  name: 'reopen',
  summary: 'Remove the entry or suppression that excuses a finding.',
  operand: 'ID',
  flags: { job: jobFlag, artifact: artifactFlag },
  run(input, terminal) {
    const project = openProject(input, terminal);
    return editProject(project, input, terminal, async (verdict) =>
      planReopen(findingById(input.operands[0] ?? '', verdict).review, await project.analysis()),
    );
  },
};

function choose({ tool, ledger }: MarkChoices, where: string | undefined, acceptsCollateral: boolean): Outcome {
  if (where === 'ledger' || (where === undefined && 'refused' in tool))
    return 'refused' in ledger ? ledger : { ...ledger, details: [ledgerCaveat] };
  if ('refused' in tool) return { ...tool, details: ['Use --in ledger instead.'] };
  const others = tool.collateral.map((line) => `  ${line}`);
  if (others.length === 0) return tool;
  if (acceptsCollateral)
    return { ...tool, details: [`It also silences ${count(others.length, 'other mutant')}:`, ...others] };
  return {
    refused: `Nothing was written: ${tool.mechanism} would also silence ${count(others.length, 'other mutant')}.`,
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
