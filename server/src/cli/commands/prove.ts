import { resolve } from 'node:path';
import { mostShards } from '../../model/run';
import { plainLines } from '../../present/outputs/plain-text';
import { shardLines, troubleLines } from '../../present/proof';
import { proofText } from '../../service/proof-text';
import { prove as proveChange } from '../../service/prove';
import { changedFlag, jobFlag, openFolder, outFlag, tell } from '../open';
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
      ...changedFlag('mutants'),
      help: "Compare with the merge base with REF. The default is CI's base, or the default branch.",
    },
    all: { help: 'Test every mutant afresh, and compare with nothing.' },
    shard: {
      value: 'K/N',
      help: 'Test only the Kth of N parts of the mutants. `check --artifact` adds their exports up.',
    },
    job: { ...jobFlag, needs: 'a value' },
    out: outFlag,
    ...verdictFlags,
    verbose: verboseFlag,
  },
  async run(input, terminal) {
    checkVerdictFlags(input);
    if ([input.operands.length > 0, input.has('changed'), input.has('all')].filter(Boolean).length > 1)
      throw new UsageError('Give only one of: paths, --changed, --all.');
    if (input.has('shard') && (input.has('format') || input.has('also')))
      throw new UsageError(
        'A shard has no verdict of its own. Give --format and --also to the `check` that adds them up.',
      );
    const [folder, out] = [openFolder(input, terminal).whole(), input.text('out')];
    const request = {
      paths: input.operands.map((path) => resolve(terminal.folder, path)),
      all: input.has('all'),
      changedSince: input.text('changed'),
      shard: shardOf(input.text('shard')),
      job: input.text('job'),
      out: out === undefined ? undefined : resolve(terminal.folder, out),
    };
    const proof = await watching(input, terminal, (watcher) => proveChange(folder, request, showingCommands(watcher)));
    if ('refused' in proof) return Math.max(tell(proof, terminal), 2) as 2;
    if (request.shard !== undefined) {
      const { isTested, lines } = shardLines(proof.run, proof.results, request.shard);
      terminal.write(plainLines(lines));
      return isTested ? 0 : proof.run.outcome === 'failed' ? 1 : 2;
    }
    const context = { ...contextOf(folder, terminal), results: proof.results };
    const isText = (input.text('format') ?? 'text') === 'text';
    if (!isText) terminal.writeError(plainLines(troubleLines(proof.run)));
    const shown = isText ? [await proofText(proof, context)] : undefined;
    return writeVerdict(input, terminal, proof.judged.verdict, context, shown);
  },
};

function shardOf(given: string | undefined): { index: number; of: number } | undefined {
  if (given === undefined) return undefined;
  const [index = 0, of = 0] = /^(\d+)\/(\d+)$/.exec(given)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > of || of > mostShards)
    throw new UsageError('--shard needs K/N with K from 1 to N, such as 2/8.');
  return { index, of };
}
