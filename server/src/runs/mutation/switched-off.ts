// The tests that ran at the merge base, and that an edit to a runner's settings now leaves out.
import { passedTests, testKey } from '../../analysis/trials/run-outcome';
import { folderOf, isWithin } from '../../base/paths';
import { familyOf } from '../../languages/code';
import { settingsFamilyOf } from '../../results/test-files';
import { Crew } from '../trials/crew';
import { killerOf } from '../trials/place-test';
import { commandsFor, type TestCommand } from '../trials/test-commands';
import type { Trial } from '../trials/trial';
import { noChange } from '../trials/worker';
import type { BaseChange, BluntedTest } from './base-change';

/** Runs the test command at the merge base and today, because a filter may be any pattern, marker or script. */
export async function switchedOffTests(trial: Trial, change: BaseChange): Promise<BluntedTest[]> {
  const commands = new Set<TestCommand>();
  for (const { file, tests } of trial.suite.parts.files) {
    const applies = (settings: string): boolean =>
      settingsFamilyOf(settings) === familyOf(file) && isWithin(folderOf(settings), file);
    if (tests.length === 0 || !change.reselecting.some(applies)) continue;
    for (const command of await commandsFor(trial, file, false).catch(() => [])) commands.add(command);
  }
  const found: BluntedTest[] = [];
  for (const command of commands) {
    trial.watcher.onProgress?.('Finding the tests that the edited settings leave out');
    const today = await Crew.inTurn(trial, ({ first }) => first.run(command, noChange, {}, first.longestLimit));
    const ran = new Set(today.tests?.filter(({ outcome }) => outcome !== 'skipped').map(testKey));
    const addLost = async ({ first }: Crew): Promise<void> => {
      const then = await first.run(command, noChange, {}, first.longestLimit);
      for (const record of passedTests(then).filter((test) => !ran.has(testKey(test)))) {
        const test = await killerOf(first, command, record);
        const code = test && trial.project.files.text(test.file)?.text;
        if (test && code) found.push({ file: test.file, titles: test.titles, code });
      }
    };
    // Tests that fail today end the proof anyway.
    if (today.ending === 'passed') await Crew.inTurn(trial, addLost, change.overlay);
  }
  return found;
}
