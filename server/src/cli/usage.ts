import { parseArgs } from 'node:util';
import { messageOf, nearestName } from '../base/words';
import type { Terminal } from './terminal';

/** 0: the gate holds or the action was done. 1: it fails or was refused. 2: it cannot judge. */
export type ExitStatus = 0 | 1 | 2;

export interface Command {
  readonly name: string;
  readonly summary: string;
  /** As shown in the usage line. `...` allows several; brackets make it optional. */
  readonly operand?: string;
  /** What follows `--` is a command for it to run, and not operands. */
  readonly takesCommand?: true;
  readonly flags: Readonly<Record<string, Flag>>;
  run(input: Input, terminal: Terminal): Promise<ExitStatus>;
}

export interface Flag {
  readonly help: string;
  /** The placeholder of its value, or the values that it allows. A switch has none. */
  readonly value?: string | readonly string[];
  readonly required?: boolean;
  readonly repeats?: boolean;
  /** Its value is code, so the next argument is taken for it even when that starts with a dash. */
  readonly isCode?: true;
}

export class UsageError extends Error {}

/** A command's arguments, checked against its flags. */
export class Input {
  readonly operands: readonly string[];
  /** The words after `--`, for a command that takes one. */
  readonly command: readonly string[] | undefined;
  private readonly values: Readonly<Record<string, string | boolean | (string | boolean)[] | undefined>>;

  constructor(command: Command, all: readonly string[]) {
    const args = command.takesCommand ? ownArguments(all) : all;
    this.command = args.length < all.length ? all.slice(args.length + 1) : undefined;
    if (this.command?.length === 0 || this.command?.[0] === '') throw new UsageError('A command must follow --.');
    const flags = Object.entries(command.flags);
    const options = Object.fromEntries(
      flags.map(([name, { value, repeats = false }]) => [
        name,
        { type: value === undefined ? 'boolean' : 'string', multiple: repeats } as const,
      ]),
    );
    try {
      ({ values: this.values, positionals: this.operands } = parseArgs({
        args: [...args],
        options,
        allowPositionals: true,
      }));
    } catch (error) {
      const unknown = /^Unknown option '(.*?)'/.exec(messageOf(error))?.[1];
      if (unknown === undefined) throw new UsageError(messageOf(error));
      const known = flags.map(([name]) => `--${name}`);
      const hint = known.length === 0 ? '' : ` Did you mean ${nearestName(unknown, known)}?`;
      throw new UsageError(`Unknown option ${unknown}.${hint}`);
    }
    for (const [name, { value, required = false }] of flags) {
      const given = this.text(name);
      if (required && this.values[name] === undefined) throw new UsageError(`--${name} is required.`);
      if (given !== undefined && typeof value === 'object' && !value.includes(given))
        throw new UsageError(`--${name} must be one of ${value.join(', ')}.`);
    }
    const { operand = '' } = command;
    const most = operand === '' ? 0 : operand.endsWith('...') ? Infinity : 1;
    if (this.operands.length > most) throw new UsageError(`Unexpected argument ${this.operands[most]}.`);
    if (this.operands.length === 0 && /^\w/.test(operand))
      throw new UsageError(`${operand.replace('...', '')} is required.`);
  }

  has(name: string): boolean {
    return this.values[name] !== undefined;
  }

  text(name: string): string | undefined {
    const value = this.values[name];
    return typeof value === 'string' ? value : undefined;
  }

  list(name: string): string[] {
    const value = this.values[name];
    return Array.isArray(value) ? value.map(String) : [];
  }
}

/** Those before `--`. */
export function ownArguments(args: readonly string[]): readonly string[] {
  return args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
}

/** Joins each flag that takes code with its value, as in `--with=-1`. */
export function withCodeJoined(command: Command | undefined, all: readonly string[]): string[] {
  const args = [...all];
  for (let at = 0; at < args.length - 1 && args[at] !== '--'; at++) {
    const takesCode = Object.entries(command?.flags ?? {}).some(
      ([name, { isCode }]) => isCode && args[at] === `--${name}`,
    );
    if (takesCode) args.splice(at, 2, `${args[at]}=${args[at + 1]}`);
  }
  return args;
}

export function usageLine({ name, operand, flags, takesCommand }: Command): string {
  const shown = Object.entries(flags).map(([flagName, flag]) =>
    flag.required === true
      ? spelled(flagName, flag)
      : `[${spelled(flagName, flag)}]${flag.repeats === true ? '...' : ''}`,
  );
  return [
    'unproven',
    name,
    ...(operand === undefined ? [] : [operand]),
    ...shown,
    ...(takesCommand ? ['[-- COMMAND...]'] : []),
  ].join(' ');
}

export function commandHelp(command: Command): string[] {
  const flags = Object.entries(command.flags).flatMap(([name, flag]) => [
    `  ${spelled(name, flag)}`,
    `      ${flag.help}`,
  ]);
  return [`Usage: ${usageLine(command)}`, '', command.summary, ...(flags.length === 0 ? [] : ['', ...flags])];
}

function spelled(name: string, { value }: Flag): string {
  return value === undefined ? `--${name}` : `--${name} ${typeof value === 'string' ? value : value.join('|')}`;
}
