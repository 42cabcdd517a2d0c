import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Machine } from '../../toolchains/package';
import { type Root, slashed } from '../disk/root';
import { readText } from '../disk/text-files';
import { findProgram, runProgram } from './processes';

/** A machine on which no program is started, as for the doctor and the view. */
export function machineOf(root: Root): Machine {
  return {
    root: slashed(root.realPath),
    exists: existsSync,
    readText: (path) => readText(path)?.text ?? null,
    findProgram,
    variable: (name) => process.env[name],
    ask: () => null,
  };
}

/** Lets a synchronous `plan` query programs. It is called again with their output until it asks nothing new. */
export async function withAnswers<Plan>(root: Root, plan: (machine: Machine) => Plan): Promise<Plan> {
  const answers = new Map<string, string | null>();
  for (;;) {
    const open = new Map<string, () => Promise<string | null>>();
    const ask: Machine['ask'] = (folder, words) => {
      const key = JSON.stringify([folder, words]);
      if (!answers.has(key)) open.set(key, () => answerOf(folder, words));
      return answers.get(key) ?? null;
    };
    const planned = plan({ ...machineOf(root), ask });
    if (open.size === 0) return planned;
    await Promise.all([...open].map(async ([key, answer]) => answers.set(key, await answer())));
  }
}

async function answerOf(cwd: string, [name = '', ...args]: readonly string[]): Promise<string | null> {
  const program = findProgram(name, []);
  if (program === null) return null;
  const scratch = await mkdtemp(join(tmpdir(), 'unproven-ask-'));
  // `runProgram` truncates long lines from a pipe, and an answer may be one long line, so it goes to a file.
  const file = join(scratch, 'answer');
  try {
    const { exitCode } = await runProgram(
      { program, args, cwd, env: {} },
      AbortSignal.timeout(60_000),
      () => undefined,
      { file },
    );
    return exitCode === 0 ? (readText(file)?.text ?? null) : null;
  } catch {
    // The step itself meets the same trouble, and reports it.
    return null;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** How many programs may run side by side. */
export const cores = availableParallelism();
export const canFork = process.platform !== 'win32';
