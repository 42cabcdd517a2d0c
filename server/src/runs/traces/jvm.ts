// JaCoCo measures a whole run at once. An agent of ours, built once with the user's JDK, tells its test classes apart.
import { join } from 'node:path';
import { stableHash } from '../../base/hash';
import { isWithin, stemOf } from '../../base/paths';
import type { Step } from '../../model/run';
import { belongsToTests } from '../../results/test-files';
import source from '../../toolchains/maven/UnprovenReach.java?raw';
import { statOf } from '../../workspace/disk/listing';
import { cacheHome } from '../../workspace/history/cache';
import { runCommands } from '../../workspace/process/run-commands';
import type { Project } from '../../workspace/project';
import { moveQuietly, removeQuietly, RunFolders } from '../../workspace/records/run-folders';

/** Adds the Java agent to the step. Returns the step unchanged if the agent cannot be built or used. */
export async function withJvmTracer({ files, root }: Project, step: Step, signal: AbortSignal): Promise<Step> {
  const [first, ...others] = step.commands;
  if (step.tracer?.of !== 'jvm' || first === undefined || step.obstacle !== undefined) return step;
  const jar = join(cacheHome(), 'observers', `${stableHash(source)}.jar`);
  // Surefire passes the option through a shell, so the path must have no special characters.
  if (/[^\w./:\\-]/.test(jar) || !(statOf(jar) !== null || (await built(jar, signal)))) return step;
  const rows = files.all().flatMap((file) => {
    const name = /(?:^|\/)src\/\w+\/(?:java|kotlin|groovy|scala)\/(.+)\.(?:java|kt|groovy|scala)$/.exec(file)?.[1];
    const isTest = belongsToTests(file) && /^Test|(?:Tests?|TestCase|Spec|IT)$/.test(stemOf(file));
    if (name === undefined || !isWithin(step.folder, file)) return [];
    return `${isTest ? 'test' : 'source'}\t${name}\t${JSON.stringify(root.absolute(file))}\n`;
  });
  const table = `${step.into}/classes`;
  const words = first.words.toSpliced(1, 0, `-D${step.tracer.property}=-javaagent:${jar}`);
  return {
    ...step,
    inputs: { ...step.inputs, [table]: rows.join('') },
    commands: [{ ...first, words, env: { ...first.env, UNPROVEN_CLASSES: table } }, ...others],
  };
}

async function built(jar: string, signal: AbortSignal): Promise<boolean> {
  const into = `${jar}-${RunFolders.newId()}`;
  const { JAVA_HOME } = process.env;
  const step = {
    tool: 'javac',
    folder: '',
    kinds: [],
    into,
    programFolders: JAVA_HOME ? [join(JAVA_HOME, 'bin')] : [],
    inputs: { 'UnprovenReach.java': source, manifest: 'Premain-Class: UnprovenReach\n' },
    commands: [
      // The tests may run on an older Java than this one.
      { words: ['javac', '-nowarn', '-source', '8', '-target', '8', 'UnprovenReach.java'] },
      { words: ['jar', 'cfm', 'agent.jar', 'manifest', 'UnprovenReach.class'] },
    ],
  };
  const ended = await runCommands(step, into, { signal }).catch(() => null);
  const isBuilt = ended?.exitStatus === 0 && moveQuietly(join(into, 'agent.jar'), jar);
  removeQuietly(into);
  return isBuilt;
}
