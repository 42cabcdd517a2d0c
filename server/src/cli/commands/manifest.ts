import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { driftOf, manifestFile, manifestOf } from '../../analysis/gate/manifest';
import type { Verdict } from '../../analysis/gate/verdict';
import { joinPath } from '../../base/paths';
import { count } from '../../base/words';
import { badgesOf } from '../../present/badges';
import { editProject } from '../edit';
import { artifactFlag, judgeProject, openProject } from '../open';
import { plainLines } from '../terminal';
import type { Command } from '../usage';

export const manifest: Command = {
  name: 'manifest',
  summary: `Record today's figures in ${manifestFile}, to be committed.`,
  flags: {
    check: { help: 'Write nothing, and fail when this run has drifted from the manifest or from docs/coverage.json.' },
    artifact: artifactFlag,
  },
  async run(input, terminal) {
    const project = openProject(input, terminal);
    if (input.has('check')) {
      const drift = driftOf(trustworthy(await judgeProject(project, input, terminal)), project.files);
      terminal.write(
        plainLines(
          drift.length === 0
            ? ['The committed figures match this run.']
            : [...drift, 'If the change is meant, record the new figures and commit them.'],
        ),
      );
      return drift.length === 0 ? 0 : 1;
    }
    return editProject(project, input, terminal, (verdict) => {
      const file = joinPath(project.root.scope, manifestFile);
      const base = project.files.text(file);
      const text = `${JSON.stringify(manifestOf(trustworthy(verdict)), null, 2)}\n`.replaceAll('\n', base?.eol ?? '\n');
      return {
        edits: [{ file, base, edits: [{ start: 0, end: base?.text.length ?? 0, text }] }],
        summary: `Recorded today's figures in ${file}.`,
      };
    });
  },
};

export const badges: Command = {
  name: 'badges',
  summary: 'Write a shields.io endpoint file for each figure in the manifest.',
  flags: { out: { value: 'DIR', required: true, help: 'The folder to write them to.' } },
  async run(input, terminal) {
    const { files, root } = openProject(input, terminal);
    const all = badgesOf(files, root.scope);
    const out = input.text('out') ?? '';
    const folder = resolve(terminal.folder, out);
    mkdirSync(folder, { recursive: true });
    for (const [name, badge] of all) writeFileSync(join(folder, name), `${JSON.stringify(badge)}\n`);
    terminal.write(plainLines([`Wrote ${count(all.size, 'badge')} to ${out}: ${[...all.keys()].join(', ')}.`]));
    return 0;
  },
};

/** Figures from a run that cannot be judged are neither recorded nor compared. */
function trustworthy(verdict: Verdict): Verdict {
  if (verdict.blockers.length > 0) throw new Error(verdict.blockers.join(' '));
  return verdict;
}
