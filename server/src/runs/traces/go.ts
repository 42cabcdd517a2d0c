// Go measures a whole package at once. To see what each test runs, its tests are built again and started one by one.
import { groupBy, numbersFrom } from '../../base/collections';
import { baseName, folderOf, joinPath, relativeTo } from '../../base/paths';
import { parseOrUndefined } from '../../formats/input/json';
import { GoModules } from '../../locate/paths-go';
import type { Step } from '../../model/run';
import { testProgramFlags } from '../../toolchains/go/go';
import { readText } from '../../workspace/disk/text-files';
import type { NewTrace, Tracing } from './tracing';

interface Passed {
  readonly Package: string;
  readonly Test: string;
  readonly Elapsed: number;
}

/** Time is limited, so it starts with the most recently edited packages, and with their quickest tests. */
export async function traceGoTests(tracing: Tracing): Promise<NewTrace[]> {
  const { project, step, scratch, deadline } = tracing;
  const { files, root } = project;
  const given = step.tracer?.of === 'go' ? step.tracer.arguments : [];
  const flags = testProgramFlags(given);
  if (!flags) return [];
  const [program, profile] = [`${scratch}/tests.exe`, `${scratch}/profile`];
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
  const traces: NewTrace[] = [];
  const build = ['go', 'test', '-c', '-cover', '-vet=off', '-ldflags=-s -w', `-o=${program}`, ...given];
  for (const { folder, tests, own } of packages) {
    if (!(await tracing.succeeds(step.folder, [...build, `./${relativeTo(step.folder, folder)}`]))) continue;
    for (const { Test, Elapsed } of tests.toSorted((a, b) => a.Elapsed - b.Elapsed)) {
      const file = own.find((one) => one.endsWith('_test.go') && files.text(one)?.text.includes(`func ${Test}(`));
      if (file === undefined || Date.now() + Elapsed * 1000 > deadline) continue;
      const alone = [program, `-test.run=^${Test}$`, `-test.coverprofile=${profile}`, ...flags];
      if (!(await tracing.succeeds(folder, alone))) continue;
      const blocks = [...(readText(profile)?.text ?? '').matchAll(/^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ [1-9]\d*$/gm)];
      const reached = [...groupBy(blocks, ([, path = '']) => root.absolute(joinPath(folder, baseName(path))))].map(
        ([path, ran]) =>
          [path, [...new Set(ran.flatMap(([, , first, last]) => numbersFrom(Number(first), Number(last))))]] as const,
      );
      const milliseconds = Elapsed * 1000;
      traces.push({ file: root.absolute(file), titles: [Test], milliseconds, reached: Object.fromEntries(reached) });
    }
  }
  return traces;
}

function passedIn({ commands }: Step): Passed[] {
  const events = readText(commands[0]?.output?.file ?? '')?.text.split('\n') ?? [];
  return events
    .filter((line) => line.includes('"Action":"pass"') && /"Test":"[^/"]+"/.test(line))
    .flatMap((line) => (parseOrUndefined(line) as Passed | undefined) ?? []);
}
