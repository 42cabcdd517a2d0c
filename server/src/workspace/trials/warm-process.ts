import { randomBytes } from 'node:crypto';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

/** A long-lived test runner that answers each line of JSON with one line. It exits when its socket closes. */
export class WarmProcess {
  isAlive = true;
  private readonly replies: AsyncIterator<string>;

  private constructor(
    private readonly socket: Socket,
    private readonly cancellation: AbortController,
    private readonly ended: Promise<unknown>,
  ) {
    socket.on('error', () => socket.destroy()).on('close', () => (this.isAlive = false));
    this.replies = createInterface(socket)[Symbol.asyncIterator]();
  }

  /** `launch` runs the program, which connects once it is ready. Null when it ends instead, or the signal ends it. */
  static async start(
    launch: (address: string, signal: AbortSignal) => Promise<unknown>,
    signal: AbortSignal,
  ): Promise<WarmProcess | null> {
    const name = `unproven-${randomBytes(8).toString('hex')}`;
    const address = process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : join(tmpdir(), name);
    const server = createServer();
    const isListening = await new Promise((resolve) =>
      server.once('error', () => resolve(false)).listen(address, () => resolve(true)),
    );
    if (!isListening) return null;
    const cancellation = new AbortController();
    const cancel = (): void => cancellation.abort();
    if (signal.aborted) cancel();
    signal.addEventListener('abort', cancel);
    const ended = launch(address, cancellation.signal).then(
      () => null,
      () => null,
    );
    const socket = await Promise.race([new Promise<Socket>((resolve) => server.once('connection', resolve)), ended]);
    signal.removeEventListener('abort', cancel);
    server.close();
    return socket && new WarmProcess(socket, cancellation, ended);
  }

  /** Without a reply in time, or once cancelled, the program is ended. `ended` when it has gone by itself. */
  async ask<Reply>(request: object, milliseconds: number, signal: AbortSignal): Promise<Reply | 'hung' | 'ended'> {
    signal.throwIfAborted();
    const waiting = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const gaveUp = new Promise<'hung'>((resolve) => {
      timer = setTimeout(resolve, Math.min(milliseconds, 2 ** 31 - 1), 'hung');
      signal.addEventListener('abort', () => resolve('hung'), { signal: waiting.signal });
    });
    this.socket.write(`${JSON.stringify(request)}\n`);
    const reply = await Promise.race([this.replies.next().catch(() => null), gaveUp]);
    clearTimeout(timer);
    waiting.abort();
    if (reply !== 'hung' && reply?.done === false) return JSON.parse(reply.value) as Reply;
    await this.stop();
    signal.throwIfAborted();
    return reply === 'hung' ? 'hung' : 'ended';
  }

  async stop(): Promise<void> {
    this.isAlive = false;
    this.cancellation.abort();
    this.socket.destroy();
    await this.ended;
  }
}
