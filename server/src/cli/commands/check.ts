import { plainLines } from '../../present/outputs/plain-text';
import { fix } from '../../service/fix';
import { artifactFlag, changedFlag, jobFlag, openFolder } from '../open';
import { type Command, UsageError } from '../usage';
import { checkVerdictFlags, contextOf, verdictFlags, writeVerdict } from '../verdict';

export const check: Command = {
  name: 'check',
  summary: 'Judge the reports, the source and the reviews of DIR, by default the current folder.',
  operand: '[DIR]',
  flags: {
    format: verdictFlags.format,
    also: verdictFlags.also,
    artifact: artifactFlag,
    changed: changedFlag('findings'),
    job: jobFlag,
    require: verdictFlags.require,
    strict: { help: 'Fail when a report is outdated.' },
    'scan-only': { help: 'Read no report: judge the skip scan and the reviewed lists alone.' },
    fix: {
      help: 'First repair reviews, the baseline and floors where that needs no judgement, as after a rename or a deletion.',
    },
  },
  async run(input, terminal) {
    if (input.has('scan-only') && input.has('artifact'))
      throw new UsageError('--scan-only reads no report, so it cannot take --artifact.');
    checkVerdictFlags(input);
    const folder = openFolder(input, terminal, input.operands[0]);
    const fixed = input.has('fix') ? await fix(folder) : [];
    // Standard output may hold JSON or SARIF for a program, so the repairs go to standard error.
    terminal.writeError(plainLines('refused' in fixed ? [`unproven: ${fixed.refused}`] : fixed));
    const { verdict } = await folder.judge();
    return writeVerdict(input, terminal, verdict, contextOf(folder, terminal));
  },
};
