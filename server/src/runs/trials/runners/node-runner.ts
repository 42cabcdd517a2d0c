// Starts the runners as the `test` script does, without the script. vitest and jest stay warm.
import { join } from 'node:path';
import { groupBy, remembered } from '../../../base/collections';
import { stableHash } from '../../../base/hash';
import { isWithin } from '../../../base/paths';
import { familyOf } from '../../../languages/code';
import type { TestName } from '../../../model/results';
import type { Observation, RunnerStart, Step } from '../../../model/run';
import type { TestRun } from '../../../model/trial';
import { steered } from '../../../toolchains/steering';
import type { WarmProcess } from '../../../workspace/trials/warm-process';
import type { TestCommand } from '../test-commands';
import { noChange, type Worker } from '../worker';
import { askWarm, inSequence, type QuickRequest, type QuickRunner, tidyingMilliseconds, WarmSessions } from './runner';

const surveys = new WeakMap<TestCommand, Promise<readonly RunnerStart[]>>();

/** How a command starts its runners. Cached until the settings change, or the test files if the arguments name any. */
export function startsOf(worker: Worker, command: TestCommand): Promise<readonly RunnerStart[]> {
  const { suite } = worker.trial;
  const known = worker.knownOf(command);
  const digestFor = (starts: readonly RunnerStart[]): string => {
    const namesFiles = starts.some(({ args }) => args.some((word) => /\.(?:test|spec)\.|tests?\/.+\.\w+$/.test(word)));
    return stableHash(...suite.parts.settings.map(({ digest }) => digest), ...(namesFiles ? suite.byFile.keys() : []));
  };
  const survey = async (): Promise<readonly RunnerStart[]> => {
    if (known.survey?.of === digestFor(known.survey?.starts ?? [])) return known.survey.starts;
    await worker.bench.lay(noChange);
    const starts = await worker.bench.survey(worker.stepOf(command), worker.longestLimit);
    if (starts.length > 0) known.survey = { of: digestFor(starts), starts };
    return starts;
  };
  return remembered(surveys, command, survey);
}

interface NodeSession {
  /** Null for a runner that cannot be kept warm. */
  readonly warm: WarmProcess | null;
  /** How far into the copy's log of written files the runner has been notified. */
  position: number;
  readonly settingsDigest: string;
}

export class NodeRunner extends WarmSessions<string, NodeSession> implements QuickRunner {
  async run(request: QuickRequest): Promise<TestRun | null> {
    const { worker, command, alteration, tests } = request;
    const starts = (await startsOf(worker, command)).filter(({ name }) => name !== 'playwright');
    if (starts.length === 0) return null;
    await worker.bench.lay(worker.overlayOf(alteration ? [alteration] : []), tidyingMilliseconds);
    return inSequence(starts, (start) => {
      const own = tests.filter(({ file }) => isWithin(start.folder, file));
      return inSequence(own.length === 0 ? [] : [own], () => this.runUnder(start, own, request));
    });
  }

  private async runUnder(
    start: RunnerStart,
    tests: readonly TestName[],
    request: QuickRequest,
  ): Promise<TestRun | null> {
    const { worker, limit } = request;
    const { bench, trial } = worker;
    const session = await this.sessionOf(start, request);
    if (session.warm === null) return bench.run(steered(stepOf(start, request), { tests, bail: true }), limit + 2000);
    const { paths: changed, position } = bench.writtenSince(session.position);
    session.position = position;
    const files = [...groupBy(tests, ({ file }) => file)].map(([file, own]) => ({
      path: join(bench.layout.root, file),
      tests: own.map(({ titles }) => ({ titles })),
    }));
    return askWarm(session.warm, { changed, files }, limit, trial.watcher.signal);
  }

  private async sessionOf(start: RunnerStart, request: QuickRequest): Promise<NodeSession> {
    const { bench, trial, longestLimit } = request.worker;
    const key = JSON.stringify(start);
    const known = this.sessions.get(key);
    const settingsDigest = stableHash(...trial.suite.parts.settings.map(({ digest }) => digest));
    // A runner reads its settings only once, and may cache files that are not modules.
    const outlasts = (path: string): boolean =>
      familyOf(path) === 'javascript' && !/\.(?:config|workspace)\.\w+$/.test(path);
    const isGood = known?.settingsDigest === settingsDigest && bench.writtenSince(known.position).paths.every(outlasts);
    if (known !== undefined && (known.warm === null || (known.warm.isAlive && isGood))) return known;
    await known?.warm?.stop();
    const warm = ['vitest', 'jest'].includes(start.name)
      ? await bench.serve((serve) => stepOf(start, request, { serve }), longestLimit)
      : null;
    const session = { warm, position: bench.writtenSince(0).position, settingsDigest };
    this.sessions.set(key, session);
    return session;
  }
}

function stepOf(start: RunnerStart, { worker, command }: QuickRequest, more: Partial<Observation> = {}): Step {
  const { folder, options, main, args, env } = start;
  const step = worker.stepOf(command);
  const observation = step.observation && { ...step.observation, ...more };
  const words = ['node', ...options, ...(main === '' ? [] : [main]), ...args];
  return { ...step, folder, observation, commands: [{ words, env }] };
}
