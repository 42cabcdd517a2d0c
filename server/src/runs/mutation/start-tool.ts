// Uses the kept copy for a mutation tool: runs it there, finds out how the tests start, and diagnoses its failures.
import { join } from 'node:path';
import { isWithin, joinPath } from '../../base/paths';
import { isMeasurable } from '../../languages/code';
import { progressReader } from '../../model/progress';
import { NotRun, type Step } from '../../model/run';
import type { MutationTool } from '../../mutators/tool';
import { readText } from '../../workspace/disk/text-files';
import { type Ended, type RunWatcher, writeFiles } from '../../workspace/process/run-commands';
import { Crew } from '../trials/crew';
import { asNoVerdict } from '../trials/no-verdict';
import { startsOf } from '../trials/runners/node-runner';
import { commandsFor, type TestCommand } from '../trials/test-commands';
import type { Trial } from '../trials/trial';

/** Throws `NotRun`, and the signal's reason when cancelled. */
export function runInCopy(trial: Trial, step: Step, watcher: RunWatcher): Promise<Ended> {
  const { texts, without, keep } = step.inCopy as NonNullable<Step['inCopy']>;
  const follow = progressReader(step.progress, (words) => watcher.onProgress?.(words));
  const overlay = Object.entries(texts).map(
    ([file, text]) => [joinPath(step.folder, file), Buffer.from(text)] as const,
  );
  return Crew.inTurn(trial, async ({ first: { bench } }) => {
    const home = join(bench.layout.root, step.folder);
    await bench.lay(new Map(overlay));
    bench.remove(join(home, without));
    for (const command of step.commands) watcher.onCommand?.(step, command);
    const ended = await bench.execute(step, Infinity, (line) => {
      watcher.onLine?.(line);
      follow(line);
    });
    writeFiles(
      step.into,
      keep((file) => readText(join(home, file))?.text ?? null, ended?.lines ?? []),
    );
    bench.remove(join(home, without));
    return ended as Ended;
  }).catch((error: unknown) => {
    watcher.signal.throwIfAborted();
    throw new NotRun(asNoVerdict(error).message);
  });
}

/** Tells the tool how the project starts its test runner. Without this file, the tool uses its own defaults. */
export async function writeStarts(trial: Trial, step: Step, tool: MutationTool): Promise<void> {
  if (step.startsFile === undefined || step.obstacle !== undefined) return;
  const starts = await withCommand(trial, step, tool, (crew, command) => startsOf(crew.first, command));
  writeFiles(step.into, {
    [step.startsFile]: JSON.stringify(starts?.filter(({ folder }) => folder === step.folder) ?? []),
  });
}

/** Explains why the tool failed. Null unless the project's tests pass without it. */
export async function likelyCause(
  trial: Trial,
  step: Step,
  tool: MutationTool,
  { lines }: Ended,
): Promise<string | null> {
  trial.watcher.onProgress?.(`${tool.name} failed. Running the tests without it`);
  const passes = await withCommand(trial, step, tool, (crew, command) => crew.first.passOnce(command).then(() => true));
  const [, cause] = tool.causes.find(([sign]) => lines.some((line) => sign.test(line))) ?? tool.causes.at(-1) ?? [];
  return passes ? `The tests pass by themselves, but ${tool.name} failed. The likely cause: ${cause}` : null;
}

/** Runs the action with the test command of one of the step's files. Null if there is none, or the action fails. */
async function withCommand<Result>(
  trial: Trial,
  step: Step,
  { runner }: MutationTool,
  action: (crew: Crew, command: TestCommand) => Promise<Result>,
): Promise<Result | null> {
  const isOwn = (file: string): boolean =>
    isWithin(step.folder, file) && runner.mutates.test(file) && isMeasurable(file);
  const shallowFirst = (a: string, b: string): number => a.split('/').length - b.split('/').length;
  const file = step.narrow?.parts[0]?.file ?? trial.project.files.all().filter(isOwn).sort(shallowFirst)[0];
  try {
    const command = file === undefined ? undefined : (await commandsFor(trial, file, false)).at(-1);
    return command === undefined ? null : await Crew.inTurn(trial, (crew) => action(crew, command));
  } catch {
    trial.watcher.signal.throwIfAborted();
    return null;
  }
}
