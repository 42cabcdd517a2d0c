// What the commands that start tools have in common: progress, the tools' own output, and Ctrl+C.
import { plainLines } from '../present/outputs/plain-text';
import { invocationLine } from '../present/steps';
import type { RunWatcher } from '../service/run';
import { ProgressLine, type Terminal } from './terminal';
import type { Flag, Input } from './usage';

export const verboseFlag: Flag = { help: "Show the tools' own output, as in CI." };

export interface Watcher {
  readonly signal: AbortSignal;
  readonly onProgress: (words: string) => void;
  readonly onLine: (line: string) => void;
  /** Erases the progress line. Call it before printing. */
  readonly clear: () => void;
}

const stopSignals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Runs work that a signal may cancel. Progress and the tools' output go to the standard error. */
export async function watching<Result>(
  input: Input,
  terminal: Terminal,
  work: (watcher: Watcher) => Promise<Result>,
): Promise<Result> {
  const isVerbose = input.has('verbose') || terminal.isCi === true;
  const progress = new ProgressLine(terminal);
  const cancellation = new AbortController();
  const cancel = (): void => cancellation.abort();
  let doing = '';
  const timer = setInterval(() => isVerbose || progress.show(doing), 500);
  for (const signal of stopSignals) process.on(signal, cancel);
  try {
    return await work({
      signal: cancellation.signal,
      onProgress(words) {
        if (isVerbose) terminal.writeError(plainLines([words]));
        else progress.show((doing = words));
      },
      onLine(line) {
        if (isVerbose) terminal.writeError(plainLines([line]));
      },
      clear: () => progress.clear(),
    });
  } finally {
    clearInterval(timer);
    progress.clear();
    for (const signal of stopSignals) process.off(signal, cancel);
  }
}

/** Extends a watcher to echo each command line among the tools' output. */
export function showingCommands(watcher: Watcher): RunWatcher {
  return { ...watcher, onCommand: (step, command) => watcher.onLine(`$ ${invocationLine(command, step)}`) };
}
