import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { SourceText } from '../../base/source-text';
import type { FileOutline } from '../../languages/language';
import type { OutlineJob, OutlinePool } from '../../languages/outline-jobs';

/** A thread answers these messages in order, each with the outline, or with null if parsing failed. */
export interface JobMessage extends Omit<OutlineJob, 'text'> {
  readonly text: string;
}

interface Offer {
  readonly job: OutlineJob;
  /** Set once a thread has the job. */
  outline?: Promise<FileOutline | null>;
}

interface Thread {
  readonly worker: Worker;
  readonly port: MessagePort;
  /** One for each job that it has not answered yet, oldest first. */
  readonly answers: ((outline: FileOutline | null) => void)[];
  idle?: NodeJS.Timeout;
}

/** Starting a thread costs about as much as parsing this many characters, and each holds tens of megabytes. */
const usualLimits = { charactersPerThread: 1_000_000, threads: Math.min(availableParallelism() - 1, 7) };
/** Enough to keep a thread busy while the main one parses a file itself. */
const jobsPerThread = 8;
const idleMs = 1000;

/**
 * Threads that read the outlines offered last, while the main thread asks for them from the first, until the two meet.
 * So nobody waits behind a queue, and whatever a thread fails at is read by the main one.
 */
export class WorkerPool implements OutlinePool {
  private readonly offers = new WeakMap<SourceText, Offer>();
  private readonly threads = new Set<Thread>();
  private waiting: Offer[] = [];
  private waitingCharacters = 0;
  private hasFailed = false;

  constructor(
    private readonly script: string,
    private readonly limits = usualLimits,
  ) {}

  offer(job: OutlineJob): void {
    if (this.limits.threads < 1 || this.hasFailed || this.offers.has(job.text)) return;
    const offer = { job };
    this.offers.set(job.text, offer);
    this.waiting.push(offer);
    this.waitingCharacters += job.text.text.length;
    const wanted = Math.min(this.waitingCharacters / this.limits.charactersPerThread, this.limits.threads);
    if (this.threads.size + 1 <= wanted) this.start();
    this.exchange();
  }

  take({ file, text, extent }: OutlineJob): Promise<FileOutline | null> | null {
    const offer = this.offers.get(text);
    if (offer === undefined) return null;
    this.offers.delete(text);
    if (offer.outline === undefined) this.waitingCharacters -= text.text.length;
    if (this.waitingCharacters === 0) this.waiting = this.waiting.filter((one) => this.isWaiting(one));
    this.exchange();
    return offer.job.file === file && offer.job.extent === extent ? (offer.outline ?? null) : null;
  }

  /** The command gives the event loop few turns, so answers are also collected here. */
  private exchange(): void {
    for (const thread of this.threads) {
      for (let got; (got = receiveMessageOnPort(thread.port)) !== undefined; )
        thread.answers.shift()?.(got.message as FileOutline | null);
      this.feed(thread);
    }
  }

  private feed(thread: Thread): void {
    const { port, answers } = thread;
    for (let offer; answers.length < jobsPerThread && (offer = this.waiting.pop()) !== undefined; ) {
      if (!this.isWaiting(offer)) continue;
      const { file, text, extent } = offer.job;
      this.waitingCharacters -= text.text.length;
      offer.outline = new Promise((resolve) => answers.push(resolve));
      port.postMessage({ file, text: text.text, extent } satisfies JobMessage);
    }
    clearTimeout(thread.idle);
    // Only a thread that owes an answer keeps the process alive.
    if (answers.length > 0) return thread.worker.ref();
    thread.worker.unref();
    thread.idle = setTimeout(() => this.stop(thread), idleMs).unref();
  }

  private isWaiting(offer: Offer): boolean {
    return this.offers.get(offer.job.text) === offer;
  }

  private start(): void {
    const { port1: port, port2 } = new MessageChannel();
    const worker = new Worker(this.script, { workerData: port2, transferList: [port2], execArgv: [] });
    const thread: Thread = { worker, port, answers: [] };
    this.threads.add(thread);
    port.on('message', (outline: FileOutline | null) => {
      if (!this.threads.has(thread)) return;
      thread.answers.shift()?.(outline);
      this.feed(thread);
    });
    port.unref();
    worker.on('error', () => (this.hasFailed = true));
    worker.on('exit', () => this.stop(thread));
  }

  private stop(thread: Thread): void {
    if (!this.threads.delete(thread)) return;
    for (const answer of thread.answers) answer(null);
    thread.port.close();
    void thread.worker.terminate();
  }
}
