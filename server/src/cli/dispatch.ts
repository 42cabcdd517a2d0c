import { messageOf, nearestName } from '../base/words';
import { plainLines } from '../present/outputs/plain-text';
import { baseline } from './commands/baseline';
import { check } from './commands/check';
import { doctor } from './commands/doctor';
import { explain } from './commands/explain';
import { floors } from './commands/floors';
import { init } from './commands/init';
import { lsp } from './commands/lsp';
import { badges, manifest } from './commands/manifest';
import { mcp } from './commands/mcp';
import { prove } from './commands/prove';
import { retest } from './commands/retest';
import { allow, mark, reopen } from './commands/review';
import { run as runTools } from './commands/run';
import { pull, push } from './commands/sharing';
import { tryCommand } from './commands/try';
import type { Terminal } from './terminal';
import {
  type Command,
  commandHelp,
  type ExitStatus,
  Input,
  ownArguments,
  UsageError,
  usageLine,
  withCodeJoined,
} from './usage';
import { version } from './version';

const commandsByJob: Readonly<Record<string, readonly Command[]>> = {
  'Prove a change': [prove],
  'Get reports and judge them': [runTools, check, doctor],
  'Close gaps': [explain, retest, tryCommand],
  'Record a review': [mark, allow, reopen],
  'Share results': [push, pull],
  'Set up the gate': [init, baseline, floors, manifest, badges],
  'Serve an agent or an editor': [mcp, lsp],
};

export const commands: readonly Command[] = Object.values(commandsByJob).flat();

export async function run([name, ...given]: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  const asksForHelp = (arg: string | undefined): boolean => arg === '--help' || arg === '-h' || arg === 'help';
  const command = commands.find((candidate) => candidate.name === (asksForHelp(name) ? given[0] : name));
  const args = withCodeJoined(command, given);
  const print = (lines: readonly string[]): ExitStatus => {
    terminal.write(plainLines(lines));
    return 0;
  };
  if (name === '--version' || name === '-V') return print([version]);
  if (asksForHelp(name) || ownArguments(args).some((arg) => arg === '--help' || arg === '-h'))
    return print(command === undefined ? help() : commandHelp(command));
  try {
    if (command !== undefined) return await command.run(new Input(command, args), terminal);
    const names = commands.map((candidate) => candidate.name);
    const unknown = `unproven: There is no command ${name}. Did you mean ${nearestName(name ?? '', names)}?`;
    terminal.writeError(plainLines(name === undefined ? help() : [unknown, 'Run `unproven --help` for the list.']));
  } catch (error) {
    const usage = error instanceof UsageError && command !== undefined ? [`Usage: ${usageLine(command)}`] : [];
    // These two kinds are faults of ours, and where they arose helps whoever reports them.
    const detail =
      error instanceof TypeError || error instanceof RangeError ? (error.stack ?? '').split('\n').slice(1, 4) : [];
    terminal.writeError(plainLines([`unproven: ${messageOf(error)}`, ...usage, ...detail]));
  }
  return 2;
}

function help(): string[] {
  return [
    'Unproven shows what a green build hides: lines no test ran, mutants no test noticed, and tests that were skipped.',
    ...Object.entries(commandsByJob).flatMap(([job, own]) => [
      '',
      `${job}:`,
      ...own.flatMap((command) => [`  ${usageLine(command)}`, `      ${command.summary}`]),
    ]),
    '',
    'Run `unproven COMMAND --help` for its flags, and `unproven --version` for the release.',
    "An ID is a finding's id from `unproven check`, or a unique start of one.",
    'Exit status: 0 the gate holds or the action was done; 1 it fails or was refused; 2 it cannot judge.',
  ];
}
