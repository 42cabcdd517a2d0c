// The rows for projects that have many small reports, or a long reviewed list.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileName } from './generate.mjs';
import * as made from './many-workspaces.mjs';
import { cli, measure, percentile, startServer } from './processes.mjs';
import { quiet, timed } from './server.mjs';
import { inTurn, mb, ms, row, times } from './table.mjs';

/** `folderOf(name, generate)` gives a workspace, which is made on first use. */
export function manyRows(runs, folderOf) {
  const results = (count, span) =>
    folderOf(`results-${count}-${span}`, (folder) => made.resultsWorkspace(folder, count, span));
  const check = (count, span) => () => measure([cli, 'check', results(count, span)]);
  const used = ({ processMs, peakMb }) => `${ms(processMs)}, ${mb(peakMb)}`;
  return {
    async hours() {
      const [spread, close, large] = await inTurn(runs, check(2000, 7000), check(2000, 0), check(20_000, 7000));
      const ratio = spread.processMs / close.processMs;
      const [time, memory] = [large.processMs / spread.processMs, large.peakMb / spread.peakMb];
      const work = '2,000 result files written over two hours';
      row(work, used(spread), `${used(close)} in one run`, `${times(ratio)} the time`, 'under 2×', ratio < 2);
      const shares = `${times(time)} the time, ${times(memory)} the memory`;
      row(
        'Ten times the size: result files',
        used(large),
        used(spread),
        shares,
        '12× each',
        time <= 12 && memory <= 12,
      );
    },
    git() {
      const [usual, large] = [20, 200].map((shards) =>
        gitProcesses(folderOf(`edited-${shards}`, (folder) => made.editedShardsWorkspace(folder, shards, 50))),
      );
      const work = 'Git processes for 200 shards, 50 files edited since';
      row(work, large, `${usual} for 20 shards`, times(large / usual), 'at most 20', Math.max(usual, large) <= 20);
    },
    async added() {
      const shards = folderOf('shards', (folder) => made.shardsWorkspace(folder, 200, 1000));
      for (const [among, folder, open, source, report] of [
        ['5,000 result files', results(5000, 0), made.testClass(0)[0], made.testClass(5000), made.resultFile(5000)],
        ['200 shards', shards, fileName(0), [fileName(1000), 'step();\n'], made.shardFile(200, 1000)],
      ]) {
        const [our] = await inTurn(Math.min(runs, 3), () => addFiles(folder, open, source, report));
        for (const [what, time] of [
          ['A source file', our.sourceMs],
          ['A report', our.reportMs],
        ]) {
          const [work, share] = [`${what} added among ${among}, processor time`, time / our.loadMs];
          row(work, ms(time), `${ms(our.loadMs)} for the first load`, times(share), '0.1×', share <= 0.1);
        }
      }
    },
    async lists() {
      const folder = folderOf('reviewed', reviewedWorkspace);
      for (const [name, list] of Object.entries(lists)) {
        const [{ keyMs }] = await inTurn(Math.min(runs, 3), () => typeInList(folder, list));
        const work = `Keystroke in ${name} of 5,000 entries, 95th percentile`;
        row(work, ms(keyMs), '50 ms', `${times(keyMs / 50)} the budget`, 'within it', keyMs <= 50);
      }
    },
  };
}

function gitProcesses(folder) {
  const trace = join(folder, '.git/trace');
  rmSync(trace, { force: true });
  measure([cli, 'check', folder], 0, { GIT_TRACE: trace });
  return readFileSync(trace, 'utf8').match(/trace: built-in/g).length;
}

/** The server's processor time until it first falls idle, and then for each of two files that appear. */
async function addFiles(folder, open, source, report) {
  const server = await startServer(folder, open);
  // Watching starts after the first verdict, and looks at the folder once more.
  await untilIdle(server);
  const loadMs = (await server.usage()).cpuMs;
  const costOf = async ([file, text]) => {
    const before = await server.usage();
    made.write(folder, file, text, file === report[0] ? 0 : undefined);
    await server.created(file);
    await untilIdle(server);
    return (await server.usage()).cpuMs - before.cpuMs;
  };
  try {
    return { loadMs, sourceMs: await costOf(source), reportMs: await costOf(report) };
  } finally {
    await server.stop();
    for (const [file] of [source, report]) rmSync(join(folder, file), { force: true });
  }
}

/** It waits without requests, since answering them takes processor time too. */
async function untilIdle(server) {
  await quiet(server);
  for (let before = -Infinity, now = 0; now - before > 10; before = now, now = (await server.usage()).cpuMs)
    await sleep(800);
}

/** Each list with a source file that it reviews. */
const lists = {
  'an allow-list': { name: 'skip-allowlist.toml', source: 'test/module7.test.ts' },
  'a ledger': { name: 'equivalent-mutants.toml', source: fileName(7) },
  'a baseline': { name: 'unproven-baseline.toml', source: fileName(257) },
};

/** The command itself writes the three lists: 5,000 skips are allowed, 5,000 survivors marked and 5,000 tolerated. */
function reviewedWorkspace(folder) {
  made.findingsWorkspace(folder, 5000, 10_000);
  const unproven = (...args) => execFileSync(process.execPath, [cli, ...args], { cwd: folder, stdio: 'ignore' });
  const { findings } = measure([cli, 'check', folder, '--format', 'json'], 1);
  const idsOf = (wanted) => findings.filter(wanted).map(({ id }) => id);
  const reason = ['--reason', 'The total is never exactly fifty.'];
  unproven('allow', ...idsOf(({ kind }) => kind === 'skip'), ...reason, '--owner', 'ana', '--runs-for-real', 'none');
  const marked = new Set(Array.from({ length: 250 }, (_, index) => fileName(index)));
  unproven('mark', ...idsOf(({ file }) => marked.has(file)), ...reason, '--in', 'ledger');
  unproven('baseline', '--write');
}

/** A keystroke ends when the marks of the list, and of a file that it reviews, are back. */
async function typeInList(folder, { name, source }) {
  const file = existsSync(join(folder, name)) ? name : `test/${name}`;
  const lines = readFileSync(join(folder, file), 'utf8').split('\n').length;
  const server = await startServer(folder, file);
  await untilIdle(server);
  const keys = [];
  for (let place = 0; place < 6; place++) {
    const line = (place * 7919 + 2500) % lines;
    // Half of the new lines are comments from the start. The others break the file until their last keystroke.
    const typed = Array.from('note = "see above"', (character, at) => [character, at + (place % 2)]);
    const strokes = [['\n', 0], ...(place % 2 === 1 ? [['#', 0], ...typed] : [...typed, ['#', 0]])];
    await sleep(230);
    for (const [character, column] of strokes) {
      keys.push(
        await timed(async () => {
          await server.type(line, character, column);
          await Promise.all([server.marks({ first: line, last: line + 400 }), server.marksOf(source)]);
        }),
      );
      await sleep(80);
    }
  }
  await server.stop();
  return { keyMs: percentile(keys, 0.95) };
}
