// What a command of the command line declares, and the arguments that it is handed.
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
  /** Rejects a blank value with "--flag needs …". An unset variable in a CI script must not silently mean the default. */
  readonly needs?: string;
  /** Its value is code, which may start with a dash. */
  readonly isCode?: true;
}

export class UsageError extends Error {}

/** A command's arguments, checked against its flags. */
export class Input {
  constructor(
    readonly operands: readonly string[],
    private readonly values: ReadonlyMap<string, unknown>,
    /** The words after `--`, for a command that takes one. */
    readonly command: readonly string[] | undefined,
  ) {}

  has(name: string): boolean {
    return this.values.get(name) !== undefined;
  }

  text(name: string): string | undefined {
    return this.values.get(name) as string | undefined;
  }

  list(name: string): string[] {
    return (this.values.get(name) as string[] | undefined) ?? [];
  }
}
