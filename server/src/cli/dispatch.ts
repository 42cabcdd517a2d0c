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
import { parse, usageLine } from './parse';
import type { Terminal } from './terminal';
import { type Command, type ExitStatus, UsageError } from './usage';
import { version } from './version';

/** The commands that a new user needs, which the help lists first, each with its description. */
const leading = new Map<Command, string>([
  [prove, 'Do the tests notice my change? Runs them, and tests its mutants'],
  [check, 'Judge the reports that are there, and run nothing'],
  [explain, 'Show the gaps most worth closing, and which test to write'],
  [tryCommand, 'Would the tests notice this fault?'],
  [init, 'Set up a gate that holds today, and CI for it'],
]);

const others: Readonly<Record<string, readonly Command[]>> = {
  'Run tools and inspect reports': [runTools, retest, doctor],
  'Record a review': [mark, allow, reopen],
  'Share results': [push, pull],
  'Keep figures': [baseline, floors, manifest, badges],
  'Serve an agent or an editor': [mcp, lsp],
};

export const commands: readonly Command[] = [...leading.keys(), ...Object.values(others).flat()];

export async function run([name, ...args]: readonly string[], terminal: Terminal): Promise<ExitStatus> {
  const asksForHelp = name === '--help' || name === '-h' || name === 'help';
  const command = commands.find((candidate) => candidate.name === (asksForHelp ? args[0] : name));
  const print = (text: string): ExitStatus => {
    terminal.write(text);
    return 0;
  };
  if (name === '--version' || name?.toLowerCase() === '-v') return print(`${version}\n`);
  if (asksForHelp && command === undefined) return print(plainLines(help()));
  if (command === undefined) {
    const names = commands.map((candidate) => candidate.name);
    const unknown = `unproven: There is no command ${name}. Did you mean ${nearestName(name ?? '', names)}?`;
    terminal.writeError(plainLines(name === undefined ? help() : [unknown, 'Run `unproven --help` for the list.']));
    return 2;
  }
  try {
    const input = parse(command, asksForHelp ? ['--help'] : args);
    return typeof input === 'string' ? print(input) : await command.run(input, terminal);
  } catch (error) {
    const usage = error instanceof UsageError ? [`Usage: ${usageLine(command)}`] : [];
    // These two error types mean a bug in Unproven, so a few stack frames are printed for the bug report.
    const detail =
      error instanceof TypeError || error instanceof RangeError ? (error.stack ?? '').split('\n').slice(1, 4) : [];
    terminal.writeError(plainLines([`unproven: ${messageOf(error)}`, ...usage, ...detail]));
    return 2;
  }
}

function help(): string[] {
  return [
    'Unproven shows what a green build hides: lines no test ran, mutants no test',
    'noticed, and tests that were skipped.',
    '',
    ...[...leading].map(([{ name }, line]) => `  unproven ${name.padEnd(9)}${line}`),
    '',
    ...Object.entries(others).map(([job, own]) => `  ${job.padEnd(31)}${own.map(({ name }) => name).join(', ')}`),
    '',
    'Run `unproven COMMAND --help` for its flags, `unproven --version` for the release.',
    "An ID is a finding's id, or a unique start of one.",
    'Exit status: 0 holds or done; 1 fails or refused; 2 cannot judge.',
  ];
}
