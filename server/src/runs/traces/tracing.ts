// What the tracers that work after a run have in common.
import type { Invocation, Step } from '../../model/run';
import type { Trace } from '../../results/reach-map';
import { runCommands, writeFiles } from '../../workspace/process/run-commands';
import { withTimeLimit } from '../../workspace/process/time-limit';
import type { Project } from '../../workspace/project';
import { removeQuietly } from '../../workspace/records/run-folders';
import { traceName } from '../../workspace/results/read-reach';

/** A trace whose paths are absolute. */
export type NewTrace = Omit<Trace, 'isAsTraced'>;

export interface Tracing {
  readonly project: Project;
  readonly step: Step;
  /** A folder that is removed afterwards. */
  readonly scratch: string;
  readonly deadline: number;
  /** Runs a program. False if it fails or time is up. `folder` is from the root, and `file` receives the output. */
  succeeds(folder: string, words: Invocation['words'], file?: string): Promise<boolean>;
}

/** Gives the tracer a fraction of the time that the tests took. Tests left untraced are assumed to reach anything. */
export async function traceWith(
  tracer: (tracing: Tracing) => Promise<NewTrace[]>,
  { project, step }: Pick<Tracing, 'project' | 'step'>,
  milliseconds: number,
  cancel: AbortSignal,
): Promise<void> {
  const limit = Math.round(Math.max(1500, 0.2 * milliseconds));
  const scratch = `${step.into}/scratch`;
  writeFiles(scratch, { empty: '' });
  const traces = await withTimeLimit(cancel, limit, (signal) => {
    const succeeds: Tracing['succeeds'] = async (folder, words, file) => {
      const commands = [{ words, env: step.commands[0]?.env, output: file === undefined ? undefined : { file } }];
      const run = signal.aborted ? null : runCommands({ ...step, commands }, project.root.absolute(folder), { signal });
      return (await run?.catch(() => null))?.exitStatus === 0;
    };
    return tracer({ project, step, scratch, deadline: Date.now() + limit, succeeds });
  });
  removeQuietly(scratch);
  writeFiles(step.into, { [traceName]: traces.map((trace) => `${JSON.stringify(trace)}\n`).join('') });
}
