import { plainLines } from '../present/outputs/plain-text';
import { problemLines, retestRows, retestSentences } from '../present/retest';
import { runLines } from '../present/steps';
import { retest as retestMutants } from '../service/retest';
import { runTools } from '../service/run';
import { changed, targets } from './schemas';
import { z } from './sdk';
import { tool } from './tool';

const line = z.int().min(1);

export const run = tool({
  name: 'run',
  description:
    "Runs the project's own tools, so that they write fresh reports: tests and coverage by default, and mutation when `targets` or `changed` is given. Mutating a whole project can take hours, so narrow it. Call `check` or `explain` afterwards.",
  effect: 'runs',
  input: {
    kinds: z.array(z.enum(['tests', 'coverage', 'mutation'])).default([]),
    targets: targets.describe('Files or folders to mutate, relative to the project.'),
    paths: z
      .array(z.strictObject({ path: z.string().min(1), from: line.optional(), to: line.optional() }))
      .default([])
      .describe('To mutate only some lines of a file: the first and the last.'),
    changed,
  },
  output: {
    outcome: z
      .enum(['done', 'failed', 'not-run', 'cancelled'])
      .describe('`failed`: a test did. `not-run`: a command could not run, or wrote no report.'),
    steps: z.array(
      z.object({ tool: z.string(), folder: z.string(), outcome: z.string(), message: z.string(), reports: z.int() }),
    ),
    leftOut: z.array(z.object({ folder: z.string(), reason: z.string() })),
    notes: z.array(z.string()),
    log: z.string().optional().describe("The file with all of the tools' output."),
  },
  async call(input, { folder, signal, onProgress }) {
    const paths = input.paths.map(({ path, from, to }) => {
      const [first, last] = [from ?? to, to ?? from].sort((a = 0, b = 0) => a - b);
      return first === undefined || last === undefined ? { path } : { path, lines: { first, last } };
    });
    const result = await runTools(
      folder,
      {
        kinds: input.kinds,
        paths: [...input.targets.map((path) => ({ path })), ...paths],
        changedSince: input.changed,
      },
      { signal, onProgress },
    );
    if ('refused' in result) return result;
    const steps = result.steps.map(({ step, outcome, message, reports }) => ({
      tool: step.tool,
      folder: step.folder,
      outcome,
      message,
      reports: reports.length,
    }));
    return { text: plainLines(runLines(result)), data: { ...result, steps } };
  },
});

const outcome = z.enum(['killed', 'survived', 'not-run']);

export const retest = tool({
  name: 'retest',
  description:
    'Tests surviving mutants again after a test was added, and those whose kill is due. The test runner stays warm, and `check` remembers every verdict.',
  effect: 'runs',
  input: {
    targets,
    changed,
    limit: z.int().min(0).max(200).default(50).describe('How many mutants to list, the undetected first.'),
  },
  output: {
    outcome,
    mutants: z.array(
      z.looseObject({
        id: z.string(),
        file: z.string().nullable(),
        line: z.int().nullable(),
        outcome,
        message: z.string(),
      }),
    ),
    more: z.int().describe('How many are not listed. `check` pages through those that are still open.'),
    summary: z.string(),
    problems: z
      .array(z.looseObject({ message: z.string(), log: z.array(z.string()), command: z.string() }))
      .describe('Why the tests gave no verdict, with the end of their output.'),
  },
  async call(input, { folder, signal, onProgress }) {
    const judged = await folder.judge({ changedSince: input.changed ?? null });
    const report = await retestMutants(judged, { targets: input.targets, from: folder.path, signal, onProgress });
    if ('refused' in report) return report;
    const all = report.mutants.toSorted((a, b) => Number(a.outcome === 'killed') - Number(b.outcome === 'killed'));
    const mutants = all.slice(0, input.limit);
    const summary = retestSentences(report);
    return {
      text: plainLines([
        ...retestRows({ ...report, mutants }),
        summary,
        ...report.problems.flatMap((problem) => problemLines(problem, summary)),
      ]),
      data: { outcome: report.outcome, mutants, more: all.length - mutants.length, summary, problems: report.problems },
    };
  },
});
