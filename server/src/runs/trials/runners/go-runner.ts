// Builds the tests of a package once, with all the mutants of one package in them.
import { join } from 'node:path';
import { groupBy, remembered } from '../../../base/collections';
import { folderOf, joinPath, relativeTo } from '../../../base/paths';
import { reportedTest } from '../../../formats/tests/test-facts';
import type { Step } from '../../../model/run';
import type { TestRun } from '../../../model/trial';
import { testProgramFlags } from '../../../toolchains/go/go';
import { switchedSource, switchFile, switchVariable } from '../../../toolchains/go/switched-source';
import { goFilter } from '../../../toolchains/steering';
import type { Alteration } from '../subject';
import { noChange } from '../worker';
import { inSequence, type QuickRequest, type QuickRunner, tidyingMilliseconds } from './runner';

interface Build {
  readonly program: string;
  /** The mutants compiled into the program, each with the number that switches it on. */
  readonly numbers: ReadonlyMap<Alteration, number>;
}

export class GoRunner implements QuickRunner {
  readonly isWarm = false;
  /** By the folder of the tests, and then by that of the mutants. Null where the build failed. */
  private readonly builds = new Map<string, Map<string, Build | null>>();
  private batch: readonly Alteration[] = [];
  private made = 0;

  async run(request: QuickRequest): Promise<TestRun | null> {
    const { worker, command, alteration, tests, limit, batch } = request;
    const flags = testProgramFlags(command.tested?.home.argumentsFor('go') ?? []);
    if (flags === null || (alteration !== null && !batch.includes(alteration))) return null;
    if (batch !== this.batch) this.builds.clear();
    this.batch = batch;
    await worker.bench.lay(noChange, tidyingMilliseconds / 3);
    return inSequence([...groupBy(tests, ({ file }) => folderOf(file))], async ([folder, own]) => {
      const build = await this.buildFor(folder, request);
      const number = alteration === null ? 0 : build?.numbers.get(alteration);
      if (build === null || number === undefined) return null;
      const words = [
        build.program,
        '-test.v',
        '-test.paniconexit0',
        '-test.failfast',
        ...flags,
        ...goFilter(own, '-test.run'),
      ];
      const commands = [{ words, env: { [switchVariable]: String(number) } }];
      const run = await worker.bench.run({ ...plainStep(request), folder, commands }, limit);
      const ended = run.lines.flatMap((line) => {
        const [, outcome, name] = /^--- (PASS|FAIL): (\S+)/.exec(line) ?? [];
        const fields = {
          group: `./${folder}`,
          language: 'go',
          outcome: outcome === 'PASS' ? 'passed' : 'failed',
        } as const;
        return name === undefined ? [] : reportedTest({ name, ...fields });
      });
      return { ...run, tests: ended };
    });
  }

  stop(): Promise<void> {
    this.builds.clear();
    return Promise.resolve();
  }

  private async buildFor(tested: string, request: QuickRequest): Promise<Build | null> {
    const { alteration, batch } = request;
    const known = remembered(this.builds, tested, () => new Map<string, Build | null>());
    if (alteration === null) return [...known.values()].findLast((build) => build !== null) ?? null;
    const mutated = folderOf(alteration.version.file);
    if (!known.has(mutated)) {
      const own = batch.filter(({ version: { file } }) => file.endsWith('.go') && folderOf(file) === mutated);
      known.set(mutated, await this.buildWithout(tested, own, request));
    }
    return known.get(mutated) ?? null;
  }

  /** Leaves out the mutants that do not compile. */
  private async buildWithout(tested: string, all: readonly Alteration[], request: QuickRequest): Promise<Build | null> {
    for (let own = all, before = Infinity; own.length < before; ) {
      const built = await this.build(tested, own, request, false);
      if (!Array.isArray(built)) return built;
      const errors = await this.build(tested, own, request, true);
      const faulty = new Set(
        (Array.isArray(errors) ? errors : []).map((line) => /unproven-mutant-(\d+)\.go/.exec(line)?.[1]),
      );
      [before, own] = [own.length, own.filter((_, at) => !faulty.has(String(at + 1)))];
    }
    return null;
  }

  /** Gives what the compiler printed when the build fails. */
  private async build(
    tested: string,
    own: readonly Alteration[],
    request: QuickRequest,
    isNamed: boolean,
  ): Promise<Build | string[] | null> {
    const { worker, command } = request;
    const { bench, trial } = worker;
    const numbers = new Map<Alteration, number>();
    const inputs: Record<string, string> = {};
    const Replace: Record<string, string> = {};
    const stem = `${bench.scratch}/${++this.made}`;
    const lay = (file: string, text: string): void => {
      inputs[`${stem}/${file}`] = text;
      Replace[join(bench.layout.root, file)] = `${stem}/${file}`;
    };
    const edits = own.map((one, at) => ({ ...one.edit, number: at + 1, one }));
    for (const [{ file, text }, inFile] of groupBy(edits, ({ one }) => one.version)) {
      const root = await trial.project.syntax.plainTree(file, text);
      const made = root && switchedSource(root, text, inFile, isNamed);
      if (!made || made.switched.length === 0) continue;
      lay(file, made.text);
      lay(joinPath(folderOf(file), 'unproven_mutant.go'), switchFile(text));
      for (const { one, number } of made.switched) numbers.set(one, number);
    }
    if (numbers.size === 0) return null;
    const [overlay, program] = [`${stem}.json`, `${stem}.exe`];
    const { folder, commands } = worker.stepOf(command);
    const flags = [
      '-c',
      '-vet=off',
      `-overlay=${overlay}`,
      `-o=${program}`,
      ...(isNamed ? ['-gcflags=-e'] : ['-ldflags=-s -w']),
    ];
    const words = [
      'go',
      'test',
      ...flags,
      ...(command.tested?.home.argumentsFor('go') ?? []),
      `./${relativeTo(folder, tested)}`,
    ];
    const step = { ...plainStep(request), commands: [{ words, env: commands[0]?.env }] };
    const run = await bench.run(
      { ...step, inputs: { ...inputs, [overlay]: JSON.stringify({ Replace }) } },
      worker.longestLimit,
    );
    if (run.ending !== 'passed') return [...run.lines];
    return run.lines.some((line) => line.includes('[no test files]')) ? null : { program, numbers };
  }
}

function plainStep({ worker, command }: QuickRequest): Step {
  return { ...worker.stepOf(command), kinds: [] };
}
