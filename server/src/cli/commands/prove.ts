import { resolve } from 'node:path';
import { plainLines } from '../../present/outputs/plain-text';
import { troubleLines } from '../../present/proof';
import { proofText } from '../../service/proof-text';
import { prove as proveChange } from '../../service/prove';
import { jobFlag, openFolder, tell } from '../open';
import { type Command, UsageError } from '../usage';
import { checkVerdictFlags, contextOf, verdictFlags, writeVerdict } from '../verdict';
import { showingCommands, verboseFlag, watching } from '../watcher';

export const prove: Command = {
  name: 'prove',
  summary:
    'Do the tests notice this change? Run them, test the mutants that it puts in doubt, and judge. Exit status as for check.',
  operand: '[PATH]...',
  flags: {
    changed: {
      value: 'REF',
      help: "Compare with the merge base with REF. The default is CI's base, or the default branch.",
    },
    all: { help: 'Test every mutant afresh, and compare with nothing.' },
    job: jobFlag,
    out: { value: 'DIR', help: 'Copy the reports to this folder, beside their stamp.' },
    ...verdictFlags,
    verbose: verboseFlag,
  },
  async run(input, terminal) {
    checkVerdictFlags(input);
    const empty = ['job', 'out'].find((name) => input.text(name) === '');
    if (empty !== undefined) throw new UsageError(`--${empty} needs a value.`);
    if ([input.operands.length > 0, input.has('changed'), input.has('all')].filter(Boolean).length > 1)
      throw new UsageError('Give only one of: paths, --changed, --all.');
    const [folder, out] = [openFolder(input, terminal).whole(), input.text('out')];
    const request = {
      paths: input.operands.map((path) => resolve(terminal.folder, path)),
      all: input.has('all'),
      changedSince: input.text('changed'),
      job: input.text('job'),
      out: out === undefined ? undefined : resolve(terminal.folder, out),
    };
    const proof = await watching(input, terminal, (watcher) => proveChange(folder, request, showingCommands(watcher)));
    if ('refused' in proof) return Math.max(tell(proof, terminal), 2) as 2;
    const context = { ...contextOf(folder, terminal), results: proof.results };
    const isText = (input.text('format') ?? 'text') === 'text';
    if (!isText) terminal.writeError(plainLines(troubleLines(proof.run)));
    return writeVerdict(
      input,
      terminal,
      proof.judged.verdict,
      context,
      isText ? [await proofText(proof, context)] : undefined,
    );
  },
};
