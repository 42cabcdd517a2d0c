import { vi } from 'vitest';
import { Root } from '../../../server/src/workspace/disk/root';
import { trialOf } from '../settling/support';

/**
 * A trial in whose copy a mutation tool is scripted too: it `prints` and ends with `exitStatus`, after doing what happens
 * `meanwhile`. The copy is the project's own folder. `events` has what was done to it, in order.
 */
export async function trialWithTool(files, { prints = [], exitStatus = 0, meanwhile, starts = [], ...given } = {}) {
  const trial = await trialOf({ 'unproven.toml': '', ...files }, given);
  const root = (trial.project.root = new Root(trial.project.root.path));
  const [station, events] = [trial.lab.station.bind(trial.lab), []];
  const execute = vi.fn((step, _limit, onLine) => {
    events.push('execute');
    meanwhile?.(root);
    for (const line of prints) onLine(line);
    return Promise.resolve({ command: step.commands[0] ?? {}, exitStatus, lines: prints });
  });
  trial.lab.station = (number, job) => {
    const { bench } = station(number, job);
    const lay = (overlay) => {
      events.push(...[...overlay].map(([file, bytes]) => `lay ${file}: ${bytes}`));
      bench.lay(overlay);
    };
    const remove = (path) => events.push(`remove ${root.nameOf(path)}`);
    const survey = () => Promise.resolve(starts);
    return { bench: { ...bench, layout: { root: root.path }, lay, remove, execute, survey } };
  };
  return { trial, root, events, execute };
}
