// What `pull` reads and what git prints, damaged. `npm run fuzz` runs these properties for longer.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readShared, writeShared } from '../../../server/src/results/shared-form';
import { mergeShared } from '../../../server/src/results/shared-merge';
import { Git } from '../../../server/src/workspace/history/git';
import { changesSince } from '../../../server/src/workspace/history/git-changes';
import { gatherRevisions, withoutGit } from '../../../server/src/workspace/history/revisions';
import { commitAll, git } from '../../support/cli';
import { damaged, edit, place } from '../../support/damage';
import { memoryFiles } from '../../support/memory-files';
import { fixtures, scratch, write } from '../../support/scratch';

const seconds = Number(process.env.UNPROVEN_FUZZ_SECONDS ?? 0) / 2;
const effort =
  seconds > 0 ? { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: seconds * 1000 } : { numRuns: 200 };
const timeout = 60_000 + seconds * 2000;
const edits = fc.array(edit, { minLength: 1, maxLength: 3 });

test('damaged pushed results are refused, or can be merged and pushed again', { timeout }, async () => {
  const frozen = readFileSync(join(fixtures, 'shared-results/version-1.json'), 'utf8');
  await fc.assert(
    fc.asyncProperty(edits, async (some) => {
      const shared = await readShared(damaged(frozen, some)).catch((error) => {
        if (error instanceof SyntaxError) return error.message;
        throw error;
      });
      if (typeof shared === 'string') return;
      expect(shared.files.filter(({ file }) => /^\/|(?:^|\/)\.\.(?:\/|$)/.test(file))).toEqual([]);
      const again = await readShared(writeShared(mergeShared(shared, shared, () => true, 0)));
      expect(again).toHaveProperty('files');
    }),
    effort,
  );
});

test("damage to any one of git's answers neither hangs nor throws", { timeout }, async () => {
  const folder = scratch({ 'a.js': 'a();\n', 'b.js': 'b();\n'.repeat(20), 'c.js': 'c();\n', 'lcov.info': '' });
  commitAll(folder, 20);
  git(folder, ['mv', 'b.js', 'd.js']);
  git(folder, ['rm', '--quiet', 'c.js']);
  commitAll(folder);
  const today = { 'a.js': 'a(1);\n', 'd.js': 'b();\n'.repeat(20), 'e.js': 'e();\n' };
  write(folder, today);
  const reports = [{ path: 'lcov.info', writtenAt: Date.now(), facts: { kind: 'tests' } }];
  const [real, answers] = [new Git(folder), new Map()];
  const ask = async (alter) => {
    const replaying = new Git(folder);
    let count = 0;
    replaying.run = async (...given) => {
      const [key, number] = [JSON.stringify(given), count++];
      if (alter === null) answers.set(key, await real.run(...given));
      const { stdout } = answers.get(key) ?? {};
      return stdout && alter ? { stdout: Buffer.from(alter(stdout.toString(), number)) } : { stdout };
    };
    const changes = await changesSince('HEAD~1', replaying, memoryFiles(today), undefined);
    await changes.among?.(Object.keys(today));
    await gatherRevisions(replaying, reports, withoutGit);
    return { changes, count };
  };
  const { changes, count } = await ask(null);
  expect(changes).not.toHaveProperty('error');
  await fc.assert(
    fc.asyncProperty(place, edits, async (victim, some) => {
      await ask((text, number) => (number === victim % count ? damaged(text, some) : text));
    }),
    effort,
  );
});
