// The rows that measure the running language server, from the client's side of the pipe.
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { bigFile, fileName } from './generate.mjs';
import { percentile, startServer } from './processes.mjs';

/** Variant 1 of the report misses the first line of every file; variant 0 covers it. */
const showsVariant = (variant) => (marks) =>
  marks.length > 0 &&
  marks.some(({ kind, range }) => kind === 'uncovered' && range.start.line === 0) === (variant === 1);

/** Truncates the report and writes it again in place. */
const rewrite = (folder, variant) =>
  copyFile(join(folder, `loose/variant${variant}.info`), join(folder, 'project/coverage/lcov.info'));

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function quiet(server) {
  for (const _ of [1, 2]) {
    await server.settled();
    await sleep(400);
  }
}

export async function startAndRewrite(folder, command) {
  await rewrite(folder, 0);
  let server;
  const startMs = await timed(async () => {
    server = await startServer(join(folder, 'project'), fileName(4321), command);
    await server.marksUntil(showsVariant(0));
  });
  const startMb = (await server.usage()).peakMb;
  await quiet(server);
  await rewrite(folder, 1);
  const rewriteMs = await timed(() => server.marksUntil(showsVariant(1)));
  await server.settled();
  const rewriteMb = (await server.usage()).peakMb;
  await server.stop();
  return { startMs, startMb, rewriteMs, rewriteMb };
}

/** The 95th percentiles of a hover, and of a keystroke until the marks on screen are back, in the long file. */
export async function latency(folder, scale, command) {
  await rewrite(folder, 0);
  const server = await startServer(join(folder, 'project'), bigFile, command);
  await quiet(server);
  let step = 0;
  const sample = async (goesOn) => {
    const hovers = [];
    const keys = [];
    while (goesOn(hovers.length)) {
      // Twenty keystrokes at each place, at the pace of a fast typist, with a hover between them. The pause before each
      // place is just long enough for the whole workspace to be judged again while the typing resumes.
      if (step % 20 === 0) await sleep(230);
      const line = (Math.floor(step / 20) * 7919 + 5) % (20_000 * scale);
      const typed = 'total += 1;\nnext(); '[step++ % 20];
      keys.push(
        await timed(() =>
          server.type(line, typed).then(() => server.marks({ first: Math.max(line - 200, 0), last: line + 200 })),
        ),
      );
      await sleep(40);
      hovers.push(await timed(() => server.hover((line + step * 13) % (20_000 * scale))));
      await sleep(40);
    }
    return { hover: percentile(hovers, 0.95), key: percentile(keys, 0.95) };
  };
  const alone = await sample((taken) => taken < 120);
  let reloading = true;
  const reloads = (async () => {
    for (let variant = 1; reloading; variant = 1 - variant) {
      await rewrite(folder, variant);
      await sleep(1200 * scale);
    }
  })();
  const busy = await sample((taken) => taken < 120);
  reloading = false;
  await reloads;
  const { peakMb } = await server.usage();
  await server.stop();
  return { hoverMs: alone.hover, keyMs: alone.key, busyHoverMs: busy.hover, busyKeyMs: busy.key, peakMb };
}

/** What the server retains, once garbage is collected, after 10 reloads and after all of them. */
export async function reloadMemory(folder, reloads) {
  await rewrite(folder, 0);
  const server = await startServer(join(folder, 'project'), fileName(4321));
  await quiet(server);
  const retained = [];
  for (let count = 1; count <= reloads; count++) {
    await rewrite(folder, count % 2);
    await server.marksUntil(showsVariant(count % 2));
    await server.settled();
    if (count === 10 || count === reloads) retained.push((await server.usage('retained')).retainedMb);
  }
  await server.stop();
  return { earlyMb: retained[0], lateMb: retained.at(-1) };
}

export async function idle(folder, seconds) {
  let server;
  const startMs = await timed(async () => {
    server = await startServer(folder, fileName(1));
    await server.settled();
  });
  // V8 gives memory back some seconds after work ends, which is not what idling costs.
  await sleep(seconds * 2000);
  const before = await server.usage();
  await sleep(seconds * 1000);
  const cpuMs = (await server.usage()).cpuMs - before.cpuMs;
  await server.stop();
  return { startMs, cpuMs };
}
