// Go measures a whole package at once. To see what each test runs, its tests are built again and started one by one.
import { groupBy } from '../base/collections';
import { baseName, folderOf, joinPath, relativeTo } from '../base/paths';
import { parseOrUndefined } from '../formats/input/json';
import { GoModules } from '../locate/paths-go';
import type { Invocation, Step } from '../model/run';
import { testProgramFlags } from '../toolchains/go/go';
import { readText } from '../workspace/disk/text-files';
import { runCommands, writeFiles } from '../workspace/process/run-commands';
import type { Project } from '../workspace/project';
import { removeQuietly } from '../workspace/records/run-folders';
import { traceName } from '../workspace/results/read-reach';

interface Passed {
  readonly Package: string;
  readonly Test: string;
  readonly Elapsed: number;
}

/** It gets a part of the time that the tests took: the latest edits first, and the quickest tests. The rest may reach anything. */
export async function traceGoTests(
  project: Project,
  step: Step,
  milliseconds: number,
  cancel: AbortSignal,
): Promise<void> {
  const { files, root } = project;
  const flags = step.tracedWith && testProgramFlags(step.tracedWith);
  if (!flags) return;
  const deadline = Date.now() + Math.max(1500, 0.2 * milliseconds);
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(Math.round(deadline - Date.now()))]);
  const [program, profile] = [`${step.into}/scratch/tests.exe`, `${step.into}/scratch/profile`];
  const succeeds = async (folder: string, words: Invocation['words']): Promise<boolean> => {
    const commands = [{ words, env: step.commands[0]?.env }];
    const ended = await runCommands({ ...step, commands }, root.absolute(folder), { signal }).catch(() => null);
    return ended?.exitStatus === 0;
  };
  const modules = new GoModules(files);
  const byFolder = groupBy(
    files.all().filter((file) => file.endsWith('.go')),
    folderOf,
  );
  const packages = [...groupBy(passedIn(step), (test) => modules.locate(test.Package, step.folder)[0])]
    .flatMap(([folder, tests]) => {
      const own = byFolder.get(folder ?? '\0') ?? [];
      const editedAt = Math.max(0, ...own.map((file) => files.saved(file)?.modifiedAt ?? 0));
      return folder === undefined ? [] : { folder, tests, own, editedAt };
    })
    .sort((a, b) => b.editedAt - a.editedAt);
  const lines: string[] = [];
  for (const { folder, tests, own } of packages) {
    const build = [
      'go',
      'test',
      '-c',
      '-cover',
      '-vet=off',
      '-ldflags=-s -w',
      `-o=${program}`,
      ...(step.tracedWith ?? []),
    ];
    if (signal.aborted || !(await succeeds(step.folder, [...build, `./${relativeTo(step.folder, folder)}`]))) continue;
    for (const { Test, Elapsed } of tests.toSorted((a, b) => a.Elapsed - b.Elapsed)) {
      const file = own.find((one) => one.endsWith('_test.go') && files.text(one)?.text.includes(`func ${Test}(`));
      if (file === undefined || Date.now() + Elapsed * 1000 > deadline) continue;
      if (!(await succeeds(folder, [program, `-test.run=^${Test}$`, `-test.coverprofile=${profile}`, ...flags])))
        continue;
      const blocks = [...(readText(profile)?.text ?? '').matchAll(/^(.+):(\d+)\.\d+,\S+ \d+ [1-9]\d*$/gm)];
      const reached = [...groupBy(blocks, ([, path = '']) => root.absolute(joinPath(folder, baseName(path))))].map(
        ([path, ran]) => [path, [...new Set(ran.map(([, , line]) => Number(line)))]] as const,
      );
      const trace = { file: root.absolute(file), titles: [Test], milliseconds: Elapsed * 1000 };
      lines.push(`${JSON.stringify({ ...trace, reached: Object.fromEntries(reached) })}\n`);
    }
  }
  removeQuietly(`${step.into}/scratch`);
  writeFiles(step.into, { [traceName]: lines.join('') });
}

function passedIn({ commands }: Step): Passed[] {
  const events = readText(commands[0]?.output?.file ?? '')?.text.split('\n') ?? [];
  return events
    .filter((line) => line.includes('"Action":"pass"') && /"Test":"[^/"]+"/.test(line))
    .flatMap((line) => (parseOrUndefined(line) as Passed | undefined) ?? []);
}
