import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CheckedFolder } from '../../../server/src/service/checked-folder';
import { runTools } from '../../../server/src/service/run';
import { commitAll, judged } from '../../support/cli';
import { scratch, write } from '../../support/scratch';
import { junit } from './made-tool';

// The tool waits for its turn, which also tells it how to end. `cat` on a pipe waits without polling.
const tool = `mkfifo "$TURNS/$$"; echo "waiting $$"; ending=$(cat "$TURNS/$$")
[ "$ending" = crashes ] || echo '${junit().trim()}' > junit.xml
echo ending; [ "$ending" = passes ]
`;
const settings = '[run]\ntests = ["sh", "../tool.sh"]\n';
const files = {
  '.gitignore': 'junit.xml\n',
  'tool.sh': tool,
  'test/fee.test.js': '',
  'a/unproven.toml': settings,
  'b/unproven.toml': settings,
};

const ending = fc.constantFrom('passes', 'passes', 'passes', 'fails', 'crashes');
const change = fc.record({ file: fc.constantFrom('a/fee.js', 'b/rates.csv'), text: fc.constantFrom('1', '2') });
const action = fc.oneof(
  fc.record({ edit: change }),
  fc.record({
    endings: fc.tuple(ending, ending),
    /** The number of the event at which it is killed, if it gets that far. */
    killedAt: fc.oneof(fc.constant(Infinity), fc.nat(7)),
    /** It stays in its first step until this many more actions are done. */
    overlaps: fc.constantFrom(0, 0, 1, 2),
  }),
);

/** Starts a run and holds it in its first step. The function returned ends it, and tells whether it was complete. */
async function started(folder: string, endings: readonly string[], killedAt: number) {
  const [records, left] = [join(folder, '.unproven'), join(scratch(), 'left')];
  let [events, steps, hasTurn] = [0, 0, false];
  let onWaiting;
  const waiting = new Promise<() => void>((resolve) => (onWaiting = resolve));
  // A killed process leaves the disk as it was at that moment.
  const onEvent = () => {
    if (hasTurn && events++ === killedAt) cpSync(records, left, { recursive: true });
  };
  const onLine = (line: string) => {
    onEvent();
    const [word, pipe] = line.split(' ');
    const end = () => write(process.env.TURNS, { [pipe]: endings[steps++] });
    if (word === 'waiting') (hasTurn ? (go) => go() : onWaiting)(end);
  };
  const watcher = { signal: new AbortController().signal, onProgress: onEvent, onCommand: onEvent, onLine };
  const result = runTools(
    CheckedFolder.open({ from: folder, folder: '.', artifacts: [] }),
    { kinds: ['tests'] },
    watcher,
  );
  const end = await waiting;
  return async () => {
    hasTurn = true;
    onEvent();
    end();
    await result;
    if (!existsSync(left)) return true;
    rmSync(records, { recursive: true });
    cpSync(left, records, { recursive: true });
    return false;
  };
}

test('check --strict holds only if a complete passing run saw this tree, and always straight after one', async () => {
  let held = 0;
  const property = fc.asyncProperty(fc.array(action, { minLength: 3, maxLength: 7 }), async (actions) => {
    process.env.TURNS = scratch();
    const tree = { 'a/fee.js': '1', 'b/rates.csv': '1' };
    const folder = scratch({ ...files, ...tree });
    commitAll(folder);
    const passed = new Set<string>();
    let open: { at: number; finish: () => Promise<boolean> }[] = [];
    for (const [at, one] of [...actions, null, null].entries()) {
      if (one !== null && 'edit' in one) write(folder, Object.assign(tree, { [one.edit.file]: one.edit.text }));
      else if (one !== null) {
        const end = await started(folder, one.endings, one.killedAt);
        const finish = async () => {
          const passes = (await end()) && one.endings.every((word) => word === 'passes');
          if (passes) passed.add(JSON.stringify(tree));
          return passes && one.overlaps === 0;
        };
        open.push({ at: at + one.overlaps, finish });
      }
      let mustHold = false;
      for (const run of open.filter((other) => other.at === at)) mustHold = (await run.finish()) && open.length === 1;
      open = open.filter((other) => other.at > at);
      const holds = (await judged(folder, '--strict')).status === 0;
      held += Number(holds);
      expect({ at, holds }).toEqual({ at, holds: mustHold || (holds && passed.has(JSON.stringify(tree))) });
    }
  });
  await fc.assert(property, { numRuns: Number(process.env.UNPROVEN_RUNS ?? 20) });
  expect(held).toBeGreaterThan(5);
});
