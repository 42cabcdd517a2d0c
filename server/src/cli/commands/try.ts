import { isRealReason, minimumReasonLength } from '../../model/reason';
import type { TrialVerdict } from '../../model/trial';
import { plainLines } from '../../present/outputs/plain-text';
import { answerLines, faultLines, revertLines } from '../../present/trials';
import { replayFaults, saveFault, type TrialOptions, tryFault } from '../../service/try/faults';
import { tryRevert } from '../../service/try/revert';
import { openFolder, tell } from '../open';
import type { Terminal } from '../terminal';
import { type Command, type ExitStatus, type Input, UsageError } from '../usage';
import { verboseFlag, type Watcher, watching } from '../watcher';

const statuses: Readonly<Record<TrialVerdict, ExitStatus>> = { noticed: 0, 'not-noticed': 1, 'no-verdict': 2 };

export const tryCommand: Command = {
  name: 'try',
  summary:
    'Run the tests against a fault, in a copy of the project. Exit 0: they notice it; 1: they do not; 2: no verdict.',
  operand: '[FILE]',
  takesCommand: true,
  flags: {
    replace: { value: 'OLD', isCode: true, help: 'The text to replace. It must occur exactly once in FILE.' },
    with: { value: 'NEW', isCode: true, help: 'The text to put in its place. It may be empty.' },
    save: { help: 'Keep the fault in faults.toml.' },
    reason: {
      value: 'TEXT',
      help: `With --save: what the fault breaks, in at least ${minimumReasonLength} characters.`,
    },
    saved: { help: 'Replay every saved fault.' },
    revert: {
      value: 'REF',
      needs: 'a value',
      help: 'Run the tests that are new or changed since the merge base with REF against the product code as it was then.',
    },
    timeout: { value: 'SECONDS', help: 'End a run of the tests after this long.' },
    verbose: verboseFlag,
  },
  run(input, terminal) {
    const options = optionsOf(input);
    return watching(input, terminal, (watcher) => start(input, terminal, options, watcher));
  },
};

async function start(input: Input, terminal: Terminal, options: TrialOptions, watcher: Watcher): Promise<ExitStatus> {
  const print = (lines: readonly string[]): void => {
    watcher.clear();
    terminal.write(plainLines(lines));
  };
  const folder = openFolder(input, terminal);
  const ref = input.text('revert');
  if (ref !== undefined) {
    const result = await tryRevert(folder, { ...options, ref }, watcher);
    print(revertLines(result));
    return statuses[result.verdict];
  }
  if (input.has('saved')) {
    const result = await replayFaults(folder, options, {
      ...watcher,
      onResult: (one) =>
        print([
          ...faultLines(one),
          `Saved in ${one.fault.entry.file}:${one.fault.entry.line}: ${one.fault.reason}`,
          '',
        ]),
    });
    print(answerLines(result));
    return statuses[result.verdict];
  }
  const fault = {
    file: input.operands[0] ?? '',
    original: input.text('replace') ?? '',
    replacement: input.text('with') ?? '',
  };
  const result = await tryFault(folder, { ...options, ...fault, afresh: input.has('save') }, watcher);
  print(faultLines(result));
  const isUnsaved =
    input.has('save') && tell(await saveFault(folder, result, input.text('reason') ?? ''), terminal) !== 0;
  return isUnsaved ? 2 : statuses[result.verdict];
}

function optionsOf(input: Input): TrialOptions {
  const isOneFault = input.operands.length > 0 || ['replace', 'with', 'save', 'reason'].some((flag) => input.has(flag));
  if ([isOneFault, input.has('saved'), input.has('revert')].filter(Boolean).length !== 1)
    throw new UsageError('Give one of: FILE with --replace and --with; --saved; --revert REF.');
  if (isOneFault && !(input.operands.length > 0 && input.has('replace') && input.has('with')))
    throw new UsageError('A fault needs FILE, --replace and --with.');
  if (input.has('reason') && !input.has('save')) throw new UsageError('--reason goes with --save.');
  if (input.has('save') && !isRealReason(input.text('reason') ?? ''))
    throw new UsageError(`--save needs a --reason of at least ${minimumReasonLength} characters.`);
  const timeoutSeconds = input.has('timeout') ? Number(input.text('timeout')) : undefined;
  if (timeoutSeconds !== undefined && !(timeoutSeconds > 0))
    throw new UsageError('--timeout must be a number of seconds above 0.');
  return { command: input.command, timeoutSeconds };
}
