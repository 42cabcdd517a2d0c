// Collects the tests once. For each mutant that process forks, and gives the changed function its new code.
import { join } from 'node:path';
import type { Invocation } from '../../../model/run';
import type { TestRun } from '../../../model/trial';
import type { WarmProcess } from '../../../workspace/trials/warm-process';
import { noChange } from '../worker';
import { askWarm, inSequence, type QuickRequest, type QuickRunner, tidyingMilliseconds, WarmSessions } from './runner';

interface PythonSession {
  /** Null when it could not be started. */
  readonly warm: WarmProcess | null;
  /** The copy's digest when the tests were collected, and the files that they were collected from. */
  readonly digest: string;
  readonly files: ReadonlySet<string>;
}

export class PythonRunner extends WarmSessions<number, PythonSession> implements QuickRunner {
  run(request: QuickRequest): Promise<TestRun | null> {
    const { worker, command, alteration, tests, limit } = request;
    const { bench, trial } = worker;
    return inSequence([...worker.stepOf(command).commands.entries()], async ([number, invocation]) => {
      const { warm } = await this.sessionOf(number, invocation, request);
      if (warm === null) return null;
      // The mutant must be on disk too, for modules that a test imports late and for subprocesses.
      await bench.lay(worker.overlayOf(alteration ? [alteration] : []), tidyingMilliseconds / 3);
      const change = alteration && {
        path: join(bench.layout.root, alteration.version.file),
        original: alteration.version.text.text,
      };
      const names = tests.map(({ file, titles }) => ({ file, titles }));
      // The process itself ends a fork that hangs.
      return askWarm(warm, { tests: names, change, seconds: limit / 1000 }, 2 * limit + 5000, trial.watcher.signal);
    });
  }

  private async sessionOf(number: number, invocation: Invocation, request: QuickRequest): Promise<PythonSession> {
    const { worker, command, tests, expectedFiles } = request;
    const { bench } = worker;
    const known = this.sessions.get(number);
    const isCurrent = known?.digest === bench.digest;
    if (isCurrent && (known.warm === null || (known.warm.isAlive && tests.every(({ file }) => known.files.has(file)))))
      return known;
    await known?.warm?.stop();
    await bench.lay(noChange);
    const files = new Set([...(isCurrent ? known.files : []), ...expectedFiles, ...tests.map(({ file }) => file)]);
    const only = files.size > 200 ? undefined : [...files].map((file) => ({ file, titles: [] }));
    const step = { ...worker.stepOf(command), commands: [invocation] };
    const warm = await bench.serve(
      (serve) => ({ ...step, observation: step.observation && { ...step.observation, reports: false, only, serve } }),
      worker.longestLimit,
    );
    const session = { warm, digest: bench.digest, files };
    this.sessions.set(number, session);
    return session;
  }
}
