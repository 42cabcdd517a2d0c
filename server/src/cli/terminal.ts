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
  /** In CI there is no record to look into afterwards, so the tools' output is shown. */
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
  const forced = env.FORCE_COLOR !== undefined && !['', '0', 'false'].includes(env.FORCE_COLOR);
  return {
    write: (text) => stdout.write(text),
    writeError: (text) => stderr.write(text),
    colors: !env.NO_COLOR && (forced || (stdout.isTTY && env.TERM !== 'dumb')),
    interactive: stderr.isTTY && env.TERM !== 'dumb',
    columns: stderr.columns,
    folder: process.cwd(),
    isCi: !['', '0', 'false'].includes(env.CI ?? ''),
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
    // A line that wraps cannot be taken back.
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
