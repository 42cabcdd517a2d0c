import { resolve } from 'node:path';
import { nearestName } from '../../base/words';
import type { ReportKind } from '../../model/facts';
import { plainLines } from '../../present/outputs/plain-text';
import { leftOutLines, runLines, stepLines } from '../../present/steps';
import { planRun, type RunRequest, runTools, type WantedPath } from '../../service/run';
import { changedFlag, openFolder, outFlag, tell } from '../open';
import type { Terminal } from '../terminal';
import { type Command, type Input, UsageError } from '../usage';
import { showingCommands, verboseFlag, watching } from '../watcher';

const kinds: readonly ReportKind[] = ['tests', 'coverage', 'mutation'];

export const run: Command = {
  name: 'run',
  summary:
    "Run the project's own tools, by default for tests and coverage, and record the run. Exit 0: done; 1: a test failed; 2: a command could not run, or wrote no report.",
  operand: `[${kinds.join('|')}]...`,
  takesCommand: true,
  flags: {
    path: {
      value: 'PATH[:FROM-TO]',
      repeats: true,
      needs: 'a value',
      help: 'Mutate only this file, folder or range of lines.',
    },
    changed: {
      ...changedFlag('mutants'),
      help: 'Mutate only what the change since the merge base with REF puts in doubt.',
    },
    job: { value: 'NAME', needs: 'a value', help: 'The CI job to name in the stamp.' },
    out: outFlag,
    verbose: verboseFlag,
    'dry-run': { help: 'Print the commands, and run nothing.' },
  },
  async run(input, terminal) {
    const request = requestOf(input, terminal);
    const folder = openFolder(input, terminal);
    const result = input.has('dry-run')
      ? await planRun(folder, request)
      : await watching(input, terminal, (watcher) => runTools(folder, request, showingCommands(watcher)));
    if ('refused' in result) return tell({ ...result, code: 'cannot-judge' }, terminal);
    if ('start' in result) {
      terminal.write(
        plainLines([...result.steps.flatMap(stepLines), ...leftOutLines(result.leftOut), ...result.notes]),
      );
      return 0;
    }
    const hasReports = result.steps.some(({ reports }) => reports.length > 0);
    const hints = [
      ...(result.outcome === 'done' || result.log === undefined ? [] : [`All of the output is in ${result.log}.`]),
      ...(hasReports ? ['Run `unproven check` for the findings.'] : []),
    ];
    terminal.write(plainLines([...runLines(result), ...hints]));
    return statuses[result.outcome];
  },
};

const statuses = { done: 0, failed: 1, 'not-run': 2, cancelled: 2 } as const;

function requestOf(input: Input, terminal: Terminal): RunRequest {
  const unknown = input.operands.find((operand) => !kinds.some((kind) => kind === operand));
  if (unknown !== undefined)
    throw new UsageError(
      `There is no kind of run ${unknown}. Did you mean ${nearestName(unknown, kinds)}? A command of your own goes after --.`,
    );
  if (input.command !== undefined && (input.has('path') || input.has('changed')))
    throw new UsageError(
      'A command of your own cannot be narrowed with --path or --changed. Give it its own arguments.',
    );
  const out = input.text('out');
  return {
    kinds: kinds.filter((kind) => input.operands.includes(kind)),
    paths: input.list('path').map(wantedPath),
    changedSince: input.text('changed'),
    command: input.command,
    job: input.text('job'),
    out: out === undefined ? undefined : resolve(terminal.folder, out),
  };
}

function wantedPath(text: string): WantedPath {
  const [, path, from, to = from] = /^(.+):(\d+)(?:-(\d+))?$/s.exec(text) ?? [];
  if (path === undefined) return { path: text };
  const [first, last] = [Number(from), Number(to)];
  if (first < 1 || last < first)
    throw new UsageError(`The lines of ${text} must count up from 1, as in ${path}:10-20.`);
  return { path, lines: { first, last } };
}
