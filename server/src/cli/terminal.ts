import { plain } from '../present/outputs/plain-text';

/** Where a command's output goes. */
export interface Terminal {
  write(text: string): void;
  writeError(text: string): void;
  /** Whether `write` may use colours. */
  readonly colors: boolean;
  /** Whether `writeError` goes to a screen, where a progress line can be redrawn. */
  readonly interactive: boolean;
  /** The width of that screen. */
  readonly columns?: number;
  readonly folder: string;
  /** In CI the run's log file cannot be read afterwards, so the tools' output is printed. */
  readonly isCi?: boolean;
}

export function processTerminal(): Terminal {
  const { stdout, stderr, env } = process;
  // A reader such as `head` may close the pipe early. The verdict, and so the exit status, stays what it is.
  for (const stream of [stdout, stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE' && error.code !== 'ERR_STREAM_DESTROYED') process.exitCode = 2;
    });
  }
  const isOn = (variable = ''): boolean => !['', '0', 'false'].includes(variable);
  return {
    write: (text) => stdout.write(text),
    writeError: (text) => stderr.write(text),
    colors: !env.NO_COLOR && (isOn(env.FORCE_COLOR) || (stdout.isTTY && env.TERM !== 'dumb')),
    interactive: stderr.isTTY && env.TERM !== 'dumb',
    columns: stderr.columns,
    folder: process.cwd(),
    isCi: isOn(env.CI),
  };
}

/** A line on the screen that says what is being done, once the work has taken half a second. */
export class ProgressLine {
  private nextAt = performance.now() + 500;
  private loggedAt = performance.now();
  private shown = false;

  constructor(private readonly terminal: Terminal) {}

  show(text: string): void {
    if (!this.terminal.interactive) return this.log(text);
    if (performance.now() < this.nextAt) return;
    this.nextAt = performance.now() + 90;
    this.shown = true;
    // A carriage return cannot erase a line that has wrapped, so the text is cut to the screen's width.
    this.terminal.writeError(`\r\u001b[K${plain(text).slice(0, (this.terminal.columns || 80) - 2)}`);
  }

  /** A pipe or a file gets a line every half minute, so that long work does not look hung. */
  private log(text: string): void {
    if (text === '' || performance.now() < this.loggedAt + 30_000) return;
    this.loggedAt = performance.now();
    this.terminal.writeError(`${plain(text)}\n`);
  }

  clear(): void {
    if (this.shown) this.terminal.writeError('\r\u001b[K');
    this.shown = false;
  }
}
