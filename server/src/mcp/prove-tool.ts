import { resolve } from 'node:path';
import { findingJson } from '../present/outputs/json';
import { proofText } from '../service/proof-text';
import { prove as proveChange } from '../service/prove';
import { changed, finding, targets } from './schemas';
import { z } from './sdk';
import { tool } from './tool';

const mostFindings = 30;

export const prove = tool({
  name: 'prove',
  description:
    'Says whether the tests notice your change. It runs them, tests the mutants that the change puts in doubt, and gives the verdict with the tests to write next. Call it again after each test that you write: it repeats nothing that is still current.',
  effect: 'runs',
  input: {
    changed: changed.describe('A git ref to compare with. By default, the default branch.'),
    targets: targets.describe('Files or folders, relative to the project, whose every mutant is tested instead.'),
  },
  output: {
    outcome: z.enum(['holds', 'fails', 'cannot-judge']),
    details: z.string().describe('The answer in full, with the first gaps: their source, diffs and advice.'),
    failing: z.int(),
    findings: z.array(finding).describe('The first of those that fail the gate.'),
    results: z.object({ tested: z.int(), reused: z.int(), due: z.int() }),
  },
  async call(input, { folder: opened, signal, onProgress }) {
    const folder = opened.whole();
    const paths = input.targets.map((path) => resolve(opened.path, path));
    const proof = await proveChange(folder, { paths, changedSince: input.changed }, { signal, onProgress });
    if ('refused' in proof) return proof;
    const { results, judged } = proof;
    const { outcome, failing } = judged.verdict;
    const context = { files: judged.files, colors: false, repositoryPrefix: '', now: Date.now(), version: '' };
    const details = await proofText(proof, context);
    const findings = failing.slice(0, mostFindings).map((one) => findingJson(one, true));
    return { text: details, data: { outcome, details, failing: failing.length, findings, results } };
  },
});
