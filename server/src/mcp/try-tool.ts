import { refusal } from '../model/plan';
import type { Answer as TrialAnswer } from '../model/trial';
import { plainLines } from '../present/outputs/plain-text';
import { answerLines, faultLines, revertLines } from '../present/trials';
import { replayFaults, tryFault } from '../service/try/faults';
import { tryRevert } from '../service/try/revert';
import { z } from './sdk';
import { type ToolAnswer, tool } from './tool';

/** So that a fault which every test notices does not fill the agent's context. */
const mostTests = 50;

export const tryTool = tool({
  name: 'try',
  description:
    'Runs the tests against wrong code, in a copy of the project, to show that they can fail. Give one of: `file`, `replace` and `with`, for one fault; `revert`, to run the new and changed tests against the product code as it was; or `saved`, to replay the faults of faults.toml.',
  effect: 'runs',
  input: {
    file: z.string().min(1).optional().describe('Relative to the project.'),
    replace: z.string().min(1).optional().describe('Text that occurs exactly once in the file.'),
    with: z.string().optional(),
    revert: z.string().min(1).optional().describe('A git ref, such as HEAD or origin/main.'),
    saved: z.boolean().default(false),
  },
  output: {
    verdict: z.enum(['noticed', 'not-noticed', 'no-verdict']),
    message: z.string(),
    notes: z.array(z.string()),
    tests: z.array(z.object({ name: z.string(), outcome: z.enum(['red', 'unloadable', 'green', 'not-run']) })),
    moreTests: z.int(),
    details: z.string().describe("The answer in full, with each saved fault's, and the end of the tests' output."),
  },
  async call({ file, replace, with: replacement, revert, saved }, { folder, signal, onProgress }) {
    const watcher = { signal, onProgress };
    const parts = [file, replace, replacement].filter((part) => part !== undefined).length;
    if ([parts > 0, revert !== undefined, saved].filter(Boolean).length !== 1 || parts % 3 !== 0)
      return refusal('Give one of: `file` with `replace` and `with`; `revert`; `saved`.');
    if (revert !== undefined) {
      const result = await tryRevert(folder, { ref: revert }, watcher);
      return told(
        result,
        revertLines(result),
        result.tests.map(({ name, outcome }) => ({ name, outcome })),
      );
    }
    if (saved) {
      const result = await replayFaults(folder, {}, watcher);
      return told(result, [...result.faults.flatMap(faultLines), ...answerLines(result)], []);
    }
    const result = await tryFault(
      folder,
      { file: file ?? '', original: replace ?? '', replacement: replacement ?? '' },
      watcher,
    );
    return told(
      result,
      faultLines(result),
      result.tests.map((name) => ({ name, outcome: 'red' })),
    );
  },
});

function told(
  { verdict, message, notes }: TrialAnswer,
  lines: readonly string[],
  tests: readonly object[],
): ToolAnswer {
  const shown = tests.slice(0, mostTests);
  // Some clients give the model only the structured part.
  const text = plainLines(lines);
  return {
    text,
    data: { verdict, message, notes, tests: shown, moreTests: tests.length - shown.length, details: text },
  };
}
