// Each of Cargo's test targets leaves a profile of its own, which cargo-llvm-cov only adds up. This reads them one by one.
import { dirname, join, resolve } from 'node:path';
import { withoutControls } from '../../formats/input/terminal';
import { examplesIn } from '../../results/test-files';
import { entriesOf, statOf } from '../../workspace/disk/listing';
import { readText } from '../../workspace/disk/text-files';
import type { NewTrace, Tracing } from './tracing';

export async function traceCargoTargets(tracing: Tracing): Promise<NewTrace[]> {
  const { project, step, scratch } = tracing;
  const log = withoutControls(readText(step.commands[0]?.output?.file ?? '')?.text ?? '');
  const targets = [
    ...log.matchAll(/^ +Running .*? \(((.*llvm-cov-target).+)\)\r?$[^]*?^test result: .* finished in ([\d.]+)s/gm),
  ];
  const home = project.root.absolute(step.folder);
  // The earlier profiles come from build scripts and macros, which ran before the tests.
  const profiles = profilesByProgram(resolve(home, targets[0]?.[2] ?? scratch)).slice(-targets.length);
  const [printed, merged] = [`${scratch}/printed`, `${scratch}/merged`];
  if (profiles.length < targets.length || !(await tracing.succeeds(step.folder, libraryFolder, printed))) return [];
  const tools = join(dirname(readText(printed)?.text.trim() ?? ''), 'bin');
  const { LLVM_PROFDATA = join(tools, 'llvm-profdata'), LLVM_COV = join(tools, 'llvm-cov') } = process.env;
  const traces: NewTrace[] = [];
  for (const [at, [, program = '', , seconds]] of targets.entries()) {
    const [profile, ofChild] = profiles[at] ?? [];
    // A target that starts other programs may reach anything.
    if (profile === undefined || ofChild !== undefined) continue;
    const lcov = [LLVM_COV, 'export', '-format=lcov', '-skip-functions', `-instr-profile=${merged}`, program];
    const isRead =
      (await tracing.succeeds(step.folder, [LLVM_PROFDATA, 'merge', '-sparse', profile, '-o', merged])) &&
      (await tracing.succeeds(step.folder, lcov, printed));
    const reached = isRead ? linesThatRan(readText(printed)?.text ?? '', tracing) : {};
    for (const [file, lines] of Object.entries(reached))
      for (const titles of await testsThatRan(file, lines, tracing))
        traces.push({ file, titles, milliseconds: Number(seconds) * 1000, reached });
  }
  return traces;
}

const libraryFolder = ['rustc', '--print', 'target-libdir'];

/** Each program's profile, and then those of its children, which started after it and ended before it. */
function profilesByProgram(folder: string): string[][] {
  const all = entriesOf(folder).flatMap(({ name }) => {
    const [path, pid] = [join(folder, name), /-(\d+)-\d+_\d+\.profraw$/.exec(name)?.[1]];
    return pid === undefined ? [] : { path, pid: Number(pid), endedAt: statOf(path)?.mtimeMs ?? 0 };
  });
  const groups: (typeof all)[] = [];
  for (const one of all.sort((a, b) => a.pid - b.pid)) {
    if (one.endedAt > (groups.at(-1)?.[0]?.endedAt ?? -1)) groups.push([]);
    groups.at(-1)?.push(one);
  }
  return groups.map((group) => group.map(({ path }) => path));
}

function linesThatRan(lcov: string, { project: { root, files } }: Tracing): Record<string, number[]> {
  const sections = [...lcov.matchAll(/^SF:(.*?)\r?$([^]*?)^end_of_record/gm)].flatMap(([, path = '', body = '']) => {
    const lines = [...body.matchAll(/^DA:(\d+),[1-9]/gm)].map(([, line]) => Number(line));
    return lines.length > 0 && files.has(root.relative(path) ?? '') ? [[path, lines] as const] : [];
  });
  return Object.fromEntries(sections);
}

/** The titles that name a file's tests in this target. They must not include its doctests, which are another target. */
async function testsThatRan(path: string, lines: readonly number[], { project }: Tracing): Promise<string[][]> {
  const file = project.root.relative(path) ?? '';
  const text = project.files.text(file);
  if (text === null || !/#\[[\w:]*test/.test(text.text)) return [];
  const ran = (await project.syntax.digests(file, text)).tests.filter(({ start, end }) =>
    lines.some((line) => text.lineAt(start) <= line && line <= text.lineAt(end)),
  );
  const tops = [...new Set(ran.map(({ titles: [top = ''] }) => top))].map((top) => [top]);
  return ran.length > 0 && examplesIn(file, text).length === 0 ? [[]] : tops;
}
