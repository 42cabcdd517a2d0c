import { count } from '../base/words';
import { placeOf } from '../model/findings';
import { refusal } from '../model/plan';
import { briefsJson } from '../present/gaps/brief-json';
import { findingJson } from '../present/outputs/json';
import { plainLines } from '../present/outputs/plain-text';
import { worstFirst } from '../present/ranking';
import { summaryOf, verdictSentence } from '../present/summary';
import { explain as explainGaps, explainFormats } from '../service/explain';
import { changed, finding, kinds, nextOffset, offset, targets } from './schemas';
import { z } from './sdk';
import { tool } from './tool';

export const check = tool({
  name: 'check',
  description:
    "Judges the project's coverage, mutation and test reports as CI does, and lists the open findings, those that fail the gate first. It runs no test: use `run` to renew the reports.",
  effect: 'reads',
  input: {
    changed,
    kinds,
    strict: z.boolean().default(false).describe('Fail when a report is older than the code.'),
    limit: z.int().min(0).max(200).default(20),
    offset,
  },
  output: {
    outcome: z.enum(['holds', 'fails', 'cannot-judge']),
    summary: z.array(z.string()),
    errors: z.array(z.string()).describe('Why the gate cannot judge.'),
    outdatedReports: z.array(z.string()),
    failing: z.int(),
    total: z.int(),
    findings: z.array(finding),
    nextOffset,
  },
  async call(input, { folder }) {
    const { verdict } = await folder.judge({ changedSince: input.changed ?? null, strict: input.strict });
    const { outcome, blockers, outdatedReports } = verdict;
    const failing = new Set(verdict.failing);
    const open = verdict.findings.filter(
      ({ state, kind }) => state === 'open' && (input.kinds.length === 0 || input.kinds.includes(kind)),
    );
    const page = worstFirst(open, failing).slice(input.offset, input.offset + input.limit);
    const end = input.offset + page.length;
    const summary = [
      ...summaryOf(verdict).map(([label, sentence]) => `${label}: ${sentence}`),
      verdictSentence(verdict),
    ];
    return {
      text: plainLines([
        ...page.map((one) => `${failing.has(one) ? 'FAILS ' : ''}${one.id} ${placeOf(one)} ${one.message}`),
        ...(end < open.length ? [`${count(open.length - end, 'more finding')}, from offset ${end}.`] : []),
        ...blockers,
        ...summary,
      ]),
      data: {
        outcome,
        summary,
        errors: blockers,
        outdatedReports,
        failing: failing.size,
        total: open.length,
        findings: page.map((one) => findingJson(one, failing.has(one))),
        nextOffset: end < open.length ? end : undefined,
      },
    };
  },
});

export const explain = tool({
  name: 'explain',
  description:
    'Gives the gaps most worth closing, or those of the ids and paths given. One gap is one test to write. Each has the source of its function, the diff of each mutant, advice, and the tests to extend.',
  effect: 'reads',
  input: {
    targets,
    kinds,
    changed,
    limit: z
      .int()
      .min(1)
      .max(50)
      .optional()
      .describe('So many gaps, each whole. By default, as many as fit in 8,000 characters.'),
    offset,
  },
  output: {
    gaps: z.array(
      z.looseObject({
        file: z.string().nullable(),
        function: z.string().nullable(),
        line: z.int().nullable(),
        why: z.string(),
        source: z.string(),
        findings: z.array(
          finding.extend({
            diff: z.string().nullable(),
            advice: z.string(),
            coveringTests: z.array(z.looseObject({ name: z.string() })),
          }),
        ),
      }),
    ),
    more: z.int().describe('How many gaps come after these.'),
    otherFailures: z.array(z.string()).describe('What else fails the gate; `check` has the detail.'),
    errors: z.array(z.string()),
    nextOffset,
  },
  async call(input, { folder }) {
    const judged = await folder.judge({ changedSince: input.changed ?? null });
    const briefs = await explainGaps(judged, { ...input, from: folder.path });
    if ('refused' in briefs) return briefs;
    const { blockers } = judged.verdict;
    // With unreadable reports, an empty list must not be answered as "There is no gap".
    if (blockers.length > 0 && briefs.briefs.length === 0) return refusal(blockers.join(' '), 'cannot-judge');
    const { gaps, more, otherFailures } = briefsJson(briefs);
    const next = more > 0 ? input.offset + gaps.length : undefined;
    return {
      text:
        explainFormats.text(briefs) +
        plainLines([...(next === undefined ? [] : [`The next page starts at offset ${next}.`]), ...blockers]),
      data: { gaps, more, otherFailures, errors: blockers, nextOffset: next },
    };
  },
});
