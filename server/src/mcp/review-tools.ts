import type { Plan, Refusal } from '../model/plan';
import { allowScopes, isRealReason, minimumReasonLength } from '../model/reason';
import { planAllow } from '../service/allow';
import { withFindings } from '../service/judged';
import { planMark } from '../service/mark';
import { z } from './sdk';
import { type ToolAnswer, tool } from './tool';

const ids = z.array(z.string().min(1)).min(1);
const filled = z.string().trim().min(1);
const reason = z
  .string()
  .trim()
  .refine(isRealReason, `Say why, in at least ${minimumReasonLength} characters.`)
  .describe('Why, for the person who approves the change.');
const output = { summary: z.string(), files: z.array(z.string()) };

export const mark = tool({
  name: 'mark',
  description:
    'Records that mutants are equivalent: no test could tell them from the original. Write a test instead wherever one can.',
  effect: 'writes',
  input: { ids, reason },
  output,
  async call(input, { folder }) {
    const plan = await folder.edit(async (judged) => {
      const choices = await withFindings(judged, input.ids, (findings) => planMark(judged, findings, input.reason));
      // If the tool's own suppression would silence other mutants too, use the ledger, which names only these.
      return 'refused' in choices ? choices : (choices.usual ?? choices.ledger);
    });
    return told(plan);
  },
});

export const allow = tool({
  name: 'allow',
  description: 'Adds skipped tests to the allow-list. Make the test run instead wherever it can.',
  effect: 'writes',
  input: {
    ids,
    reason,
    owner: filled.describe('Who answers for the skip.'),
    runsForReal: filled.describe('The CI job in which the test does run, or "none".'),
    scope: z.enum(allowScopes).default('test'),
  },
  output,
  call: (input, { folder }) =>
    folder.edit((judged) => withFindings(judged, input.ids, (skips) => planAllow(judged, skips, input))).then(told),
});

function told(plan: Plan | Refusal): ToolAnswer {
  return 'refused' in plan
    ? plan
    : { text: plan.summary, data: { summary: plan.summary, files: plan.edits.map(({ file }) => file) } };
}
