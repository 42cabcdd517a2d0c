import { reportedTest } from '../../../formats/tests/test-facts';
import type { ReportedTest } from '../../../model/facts';
import type { TestName } from '../../../model/results';
import type { TestRun } from '../../../model/trial';
import type { WarmProcess } from '../../../workspace/trials/warm-process';
import type { Warm } from '../lab';
import type { Alteration } from '../subject';
import type { TestCommand } from '../test-commands';
import type { Worker } from '../worker';

export interface QuickRequest {
  readonly worker: Worker;
  readonly command: TestCommand;
  /** Null for the code as it is. */
  readonly alteration: Alteration | null;
  readonly tests: readonly TestName[];
  /** The time limit in milliseconds, not counting the runner's start-up. */
  readonly limit: number;
  /** All the changes that this job will test, and the test files that it will soon ask for. */
  readonly batch: readonly Alteration[];
  readonly expectedFiles: readonly string[];
}

/**
 * Runs a few tests much sooner than the project's command does, up to the first failure. It may miss a change, as when
 * the tests use a build, so only its kills count.
 */
export interface QuickRunner extends Warm {
  /** Null when this runner cannot handle the request. */
  run(request: QuickRequest): Promise<TestRun | null>;
}

/** The processes that one runner keeps alive. `warm` is null where none could be started. */
export class WarmSessions<Key, Session extends { readonly warm: WarmProcess | null }> {
  protected readonly sessions = new Map<Key, Session>();

  get isWarm(): boolean {
    return [...this.sessions.values()].some(({ warm }) => warm?.isAlive);
  }

  async stop(): Promise<void> {
    await Promise.all([...this.sessions.values()].map(async ({ warm }) => warm?.stop()));
    this.sessions.clear();
  }
}

/** How long each run may spend on removing the files that the previous run left in the copy. */
export const tidyingMilliseconds = 15;

/** What a warm process answers. */
interface Reply {
  /** `unsure`: it cannot test this change, or a test failed once and then passed. */
  readonly ending: 'passed' | 'failed' | 'hung' | 'unsure';
  readonly passed?: number;
  readonly failed?: Partial<ReportedTest>;
  readonly message?: string;
  readonly wasRepeated?: boolean;
}

export async function askWarm(
  warm: WarmProcess,
  request: object,
  limit: number,
  signal: AbortSignal,
): Promise<TestRun | null> {
  const startedAt = performance.now();
  const answer = await warm.ask<Reply>(request, limit, signal);
  const reply: Reply = answer === 'hung' ? { ending: 'hung' } : answer === 'ended' ? { ending: 'failed' } : answer;
  const { ending, passed = 0, failed, message, wasRepeated } = reply;
  if (ending === 'unsure') return null;
  const tests =
    failed || passed > 0 ? [reportedTest({ name: '', ...failed, outcome: failed ? 'failed' : 'passed' })] : [];
  const lines = message?.split('\n') ?? [];
  return {
    ending,
    exitStatus: null,
    tests,
    failures: [],
    lines,
    milliseconds: performance.now() - startedAt,
    wasRepeated,
  };
}

/** Combines several runs into one result, stopping at the first that does not pass. */
export async function inSequence<Item>(
  items: readonly Item[],
  run: (item: Item) => Promise<TestRun | null>,
): Promise<TestRun | null> {
  let all: TestRun = { ending: 'passed', exitStatus: 0, tests: [], failures: [], lines: [], milliseconds: 0 };
  for (const item of items) {
    const own = await run(item);
    if (own?.ending !== 'passed') return own;
    all = {
      ...own,
      tests: [...(all.tests ?? []), ...(own.tests ?? [])],
      milliseconds: all.milliseconds + own.milliseconds,
    };
  }
  return all;
}
