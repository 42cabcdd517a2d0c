// The benchmark behind docs/performance.md. Every figure is set against a baseline from the same run.
// `--rows a,b` picks rows, `--runs N` sets how many fresh processes each median is of, and `--keep DIR` reuses workspaces.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { coverageWorkspace, idleWorkspace, mutationWorkspace, survivorsWorkspace } from './bench/generate.mjs';
import { repository } from './lib/dependencies.mjs';
import { rawText } from './lib/raw-text.mjs';

execFileSync(process.execPath, [join(repository, 'scripts/build.mjs')], { stdio: 'inherit' });
const { build } = await import('esbuild');
const { cli, measure } = await import('./bench/processes.mjs');
const { realTreeRows } = await import('./bench/real-trees.mjs');
const server = await import('./bench/server.mjs');
const { inTurn, mb, ms, row, times } = await import('./bench/table.mjs');
const { manyRows } = await import('./bench/many.mjs');
const { againstReleases } = await import('./bench/releases.mjs');
const { sharingRows } = await import('./bench/sharing.mjs');
const { runCostRows } = await import('./bench/run-cost.mjs');

const { values } = parseArgs({
  options: { rows: { type: 'string' }, runs: { type: 'string', default: '5' }, keep: { type: 'string' } },
});
const scratch = values.keep ?? mkdtempSync(join(tmpdir(), 'unproven-bench-'));
const ours = join(scratch, 'ours.cjs');
const baselines = join(repository, 'scripts/bench/baselines.mjs');
await build({
  entryPoints: [join(repository, 'scripts/bench/ours.ts')],
  outfile: ours,
  bundle: true,
  platform: 'node',
  plugins: [rawText],
  logLevel: 'error',
});

const generators = {
  coverage: coverageWorkspace,
  mutation: mutationWorkspace,
  survivors: survivorsWorkspace,
  idle: idleWorkspace,
};

function folderOf(name, generate) {
  const folder = join(scratch, name);
  if (!existsSync(folder)) generate(folder);
  return folder;
}

const workspace = (kind, size) => folderOf(`${kind}-${size}`, (folder) => generators[kind](folder, size));

const runs = Number(values.runs);
const report = (scale, name) => join(workspace('coverage', scale), 'loose', name);
const lcovParse = () => measure([baselines, 'lcov-parse', report(1, 'variant0.info')]);
const ourWork = {
  lcov: (scale) => measure([ours, 'read', report(scale, 'variant0.info')]),
  server: (scale) => server.startAndRewrite(workspace('coverage', scale)),
  check: (scale) => measure([cli, 'check', join(workspace('coverage', scale), 'project')]),
  cobertura: (scale) => measure([ours, 'read', report(scale, 'cobertura.xml')]),
  junit: (scale) => measure([ours, 'read', report(scale, 'junit.xml')]),
  mutants: (scale) => measure([ours, 'findings', workspace('mutation', scale)]),
  latency: (scale) => server.latency(workspace('coverage', scale), scale),
};

const faster = (work, time, peak, baseline, goal) =>
  row(
    work,
    `${ms(time)}, ${mb(peak)}`,
    `${ms(baseline.processMs)}, ${mb(baseline.peakMb)}`,
    `${times(baseline.processMs / time)} faster`,
    `${goal}× faster`,
    baseline.processMs / time >= goal,
  );
const pair = ({ workMs, peakMb }) => `${ms(workMs)}, ${mb(peakMb)}`;
const shares = (our, baseline) =>
  `${times(our.workMs / baseline.workMs)} the time, ${times(our.peakMb / baseline.peakMb)} the memory`;

const xmlRow = (name, title) => async () => {
  const [our, bare] = await inTurn(
    runs,
    () => ourWork[name](1),
    () => measure([baselines, 'saxes', report(1, `${name}.xml`)]),
  );
  row(
    title,
    pair(our),
    pair(bare),
    shares(our, bare),
    '1.3× the time, under 200 MB',
    our.workMs <= 1.3 * bare.workMs && our.peakMb < 200,
  );
};

const rows = {
  async lcov() {
    const [our, baseline] = await inTurn(runs, () => ourWork.lcov(1), lcovParse);
    const [speed, memory] = [baseline.workMs / our.workMs, our.peakMb / baseline.peakMb];
    row(
      'Read all of the LCOV report',
      pair(our),
      pair(baseline),
      `${times(speed)} faster, ${times(memory)} the memory`,
      '8× faster, 0.5× the memory',
      speed >= 8 && memory <= 0.5,
    );
  },
  async server() {
    const [our, baseline] = await inTurn(runs, () => ourWork.server(1), lcovParse);
    faster('Server started → marks for the open file', our.startMs, our.startMb, baseline, 7);
    faster('Report rewritten → marks updated', our.rewriteMs, our.rewriteMb, baseline, 8);
  },
  async check() {
    const [our, baseline] = await inTurn(runs, () => ourWork.check(1), lcovParse);
    faster('All of `unproven check`', our.processMs, our.peakMb, baseline, 2);
  },
  cobertura: xmlRow('cobertura', 'Read Cobertura'),
  junit: xmlRow('junit', 'Read JUnit'),
  async mutants() {
    const file = join(workspace('mutation', 1), 'reports/mutation/mutation.json');
    const [our, baseline] = await inTurn(
      runs,
      () => ourWork.mutants(1),
      () => measure([baselines, 'metrics', file]),
    );
    row(
      '100,000 mutants → findings',
      pair(our),
      pair(baseline),
      shares(our, baseline),
      '1.3× the time, 1.5× the memory',
      our.workMs <= 1.3 * baseline.workMs && our.peakMb <= 1.5 * baseline.peakMb,
    );
  },
  async stored() {
    const reported = workspace('mutation', 1);
    const stored = folderOf('stored', (folder) => {
      cpSync(reported, folder, { recursive: true });
      const path = 'reports/mutation/mutation.json';
      execFileSync(process.execPath, [cli, 'run', 'mutation', '--', 'cp', join(reported, path), path], { cwd: folder });
      for (const own of ['reports', '.unproven/node_modules']) rmSync(join(folder, own), { recursive: true });
    });
    const [our, bare] = await inTurn(
      runs,
      ...[stored, reported].map((folder) => () => measure([cli, 'check', folder], 1)),
    );
    const [time, memory] = [our.processMs / bare.processMs, our.peakMb / bare.peakMb];
    row(
      '`unproven check` with 100,000 stored results',
      `${ms(our.processMs)}, ${mb(our.peakMb)}`,
      `${ms(bare.processMs)}, ${mb(bare.peakMb)} from a report`,
      `${times(time)} the time, ${times(memory)} the memory`,
      '1.3× each',
      time <= 1.3 && memory <= 1.3,
    );
  },
  async baseline() {
    const folder = workspace('survivors', 1);
    const [file, aside] = [folder, scratch].map((place) => join(place, 'unproven-baseline.toml'));
    if (!existsSync(file)) execFileSync(process.execPath, [cli, 'baseline', '--write'], { cwd: folder });
    const without = () => {
      renameSync(file, aside);
      try {
        return measure([cli, 'check', folder], 1);
      } finally {
        renameSync(aside, file);
      }
    };
    const [our, bare] = await inTurn(runs, () => measure([cli, 'check', folder]), without);
    row(
      '`unproven check` with a baseline of 50,000 entries, processor time',
      `${ms(our.cpuMs)}, ${mb(our.peakMb)}`,
      `${ms(bare.cpuMs)}, ${mb(bare.peakMb)} without it`,
      `${times(our.cpuMs / bare.cpuMs)} the time`,
      'under 1.5×',
      our.cpuMs < 1.5 * bare.cpuMs,
    );
  },
  async latency() {
    const [our] = await inTurn(Math.min(runs, 3), () => ourWork.latency(1));
    for (const [work, time, budget] of [
      ['Hover', our.hoverMs, 16],
      ['Keystroke → marks, 20,000 lines', our.keyMs, 8],
      ['Hover while the report reloads', our.busyHoverMs, 50],
      ['Keystroke while the report reloads', our.busyKeyMs, 50],
    ]) {
      row(
        `${work}, 95th percentile`,
        ms(time),
        `${budget} ms`,
        `${times(time / budget)} the budget`,
        'within it',
        time <= budget,
      );
    }
  },
  ...realTreeRows({ scratch, runs, inTurn, row, ms, times }),
  ...manyRows(runs, folderOf),
  ...runCostRows(runs, folderOf),
  ...sharingRows(runs, folderOf, () => workspace('mutation', 1)),
  async releases() {
    const [covered, mutated] = [workspace('coverage', 1), workspace('mutation', 1)];
    const works = {
      '`unproven check`, processor time': (command) => measure([command, 'check', join(covered, 'project')]).cpuMs,
      '`unproven check` of 100,000 mutants': (command) => measure([command, 'check', mutated], 1).processMs,
      'Server started → marks': async (command) => (await server.startAndRewrite(covered, command)).startMs,
    };
    for (const [work, take] of Object.entries(works))
      await againstReleases(work, scratch, runs, (command) => () => take(command));
    const keystroke = (command) => async () => (await server.latency(covered, 1, command)).keyMs;
    await againstReleases('Keystroke, 95th percentile', scratch, 1, keystroke);
  },
  async scale() {
    const figures = {
      lcov: [['LCOV', 'workMs', 'peakMb']],
      server: [
        ['start → marks', 'startMs', 'startMb'],
        ['rewrite → marks', 'rewriteMs', 'rewriteMb'],
      ],
      check: [['`unproven check`', 'processMs', 'peakMb']],
      cobertura: [['Cobertura', 'workMs', 'peakMb']],
      junit: [['JUnit', 'workMs', 'peakMb']],
      mutants: [['mutants', 'workMs', 'peakMb']],
    };
    for (const [name, shown] of Object.entries(figures)) {
      const sized = (scale) => async () => ({ ...(await ourWork[name](scale)), found: 0 });
      const [large, usual] = await inTurn(Math.min(runs, 3), sized(10), sized(1));
      for (const [title, time, peak] of shown) {
        const [our, baseline] = [large, usual].map((result) => ({ workMs: result[time], peakMb: result[peak] }));
        row(
          `Ten times the size: ${title}`,
          pair(our),
          pair(baseline),
          shares(our, baseline),
          '12× each',
          our.workMs <= 12 * baseline.workMs && our.peakMb <= 12 * baseline.peakMb,
        );
      }
    }
  },
  async 'long-file'() {
    const [large, usual] = await inTurn(1, ...[10, 1].map((scale) => () => ourWork.latency(scale)));
    for (const [work, time, goal] of [
      ['Hover', 'hoverMs', 12],
      ['Keystroke', 'keyMs', 2],
    ]) {
      const [ratio, title] = [large[time] / usual[time], `${work} in 200,000 lines, 95th percentile`];
      row(title, ms(large[time]), `${ms(usual[time])} in 20,000`, times(ratio), `${goal}×`, ratio <= goal);
    }
  },
  async reloads() {
    const { earlyMb, lateMb } = await server.reloadMemory(workspace('coverage', 1), 200);
    row(
      'Retained after 200 reloads',
      mb(lateMb),
      `${mb(earlyMb)} after 10`,
      times(lateMb / earlyMb),
      'flat (1.1×)',
      lateMb <= 1.1 * earlyMb,
    );
  },
  async idle() {
    const [cluttered, clean] = await inTurn(
      runs,
      ...[200_000, 0].map((files) => () => server.idle(workspace('idle', files), 0)),
    );
    const ratio = cluttered.startMs / clean.startMs;
    row(
      'Start with 200,000 files in `node_modules` and `target`',
      ms(cluttered.startMs),
      `${ms(clean.startMs)} with none`,
      times(ratio),
      'no growth (1.1×)',
      ratio <= 1.1,
    );
    const { cpuMs } = await server.idle(workspace('idle', 200_000), 10);
    row('CPU while idle', ms(cpuMs), '10 s', `${(cpuMs / 100).toFixed(2)}%`, 'none (0.1%)', cpuMs <= 10);
  },
};

console.log(
  `${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${process.platform}, Node ${process.version}; medians of ${runs}\n`,
);
console.log('| Work | Unproven | Baseline | Ratio | Goal | |\n|---|---|---|---|---|---|');
try {
  for (const name of values.rows?.split(',') ?? Object.keys(rows)) await rows[name]();
} finally {
  if (values.keep === undefined) rmSync(scratch, { recursive: true, force: true });
}
