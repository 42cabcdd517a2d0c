import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { coverageAs, realProjects, toolSummary } from '../support/tool-summaries';
import { runRealTools } from './real-runs';

const cli = join(import.meta.dirname, '../../dist/cli.js');

test.for(realProjects)("`unproven check` agrees with the real tools' own summaries of %s", (project, context) => {
  const folder = runRealTools(context, project);
  const theirs = toolSummary(project, folder);
  const run = spawnSync(process.execPath, [cli, 'check', '--format', 'json'], { cwd: folder, encoding: 'utf8' });
  const { findings, coverage, mutation, artifacts } = JSON.parse(run.stdout);
  const ofKind = (kind: string) => findings.filter((finding) => finding.kind === kind && finding.state === 'open');

  expect(artifacts.filter(({ status, unmatched }) => status !== 'ok' || unmatched.length > 0)).toEqual([]);
  expect(findings.filter(({ file, line, outdated }) => file === null || line === null || outdated)).toEqual([]);
  expect(run.status).toBe(1);

  const missedLines: Record<string, number[]> = {};
  for (const { file, line, endLine } of ofKind('uncovered')) {
    for (let missed = line; missed <= endLine; missed++) (missedLines[file] ??= []).push(missed);
  }
  const ours = {
    coverage: coverageAs(theirs.coverage, coverage),
    missedLines,
    mutants: mutation && { detected: mutation.detected, survived: mutation.survived, uncovered: mutation.uncovered },
    survivors: ofKind('survivor')
      .map(({ file, line }) => `${file}:${line}`)
      .sort(),
    skipped: ofKind('skip').length,
  };
  expect(Object.fromEntries(Object.keys(theirs).map((key) => [key, ours[key]]))).toEqual(theirs);
});
