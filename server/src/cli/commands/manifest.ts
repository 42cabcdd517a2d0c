import { resolve } from 'node:path';
import { count } from '../../base/words';
import { plainLines } from '../../present/outputs/plain-text';
import { manifestDrift, manifestFile, planManifest, writeBadges } from '../../service/manifest';
import { artifactFlag, openFolder, tell } from '../open';
import type { Command } from '../usage';

export const manifest: Command = {
  name: 'manifest',
  summary: `Record today's figures in ${manifestFile}, to be committed.`,
  flags: {
    check: { help: 'Write nothing, and fail when this run has drifted from the manifest or from docs/coverage.json.' },
    artifact: artifactFlag,
  },
  async run(input, terminal) {
    const folder = openFolder(input, terminal);
    if (!input.has('check')) return tell(await folder.edit(planManifest), terminal);
    const drift = manifestDrift(await folder.judge());
    if ('refused' in drift) return tell(drift, terminal);
    const remedy = `If the change is meant, record it with \`unproven manifest\`, and commit ${manifestFile}.`;
    terminal.write(plainLines(drift.length === 0 ? ['The committed figures match this run.'] : [...drift, remedy]));
    return drift.length === 0 ? 0 : 1;
  },
};

export const badges: Command = {
  name: 'badges',
  summary: 'Write a shields.io endpoint file for each figure in the manifest.',
  flags: { out: { value: 'DIR', required: true, help: 'The folder to write them to.' } },
  async run(input, terminal) {
    const out = input.text('out') ?? '';
    const names = await writeBadges(openFolder(input, terminal), resolve(terminal.folder, out));
    terminal.write(plainLines([`Wrote ${count(names.length, 'badge')} to ${out}: ${names.join(', ')}.`]));
    return 0;
  },
};
