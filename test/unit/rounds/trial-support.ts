import { vi } from 'vitest';
import { Crew } from '../../../server/src/runs/trials/crew';
import { testMutants } from '../../../server/src/runs/trials/test-mutants';
import { toolchains } from '../../../server/src/toolchains/registry';
import { staged, versions } from './support';

/** The tests have lately passed, and load every file. */
export const proven = () => ({ passedAt: Date.now(), milliseconds: 100, loaded: Object.keys(versions) });

/**
 * Gives the action the stage's worker. `tools` become the only toolchains, each with a package at the root, and each is
 * the name of its command and a family of languages. Without a name it has no command for a trial.
 */
export async function onStage(stage, action, tools = [['npm test', stage.command.tested?.toolchain.family]]) {
  const { trial, command, commandFor } = stage;
  const files = { ...trial.project.files, named: () => ['manifest'] };
  Object.assign(trial.project, { files, root: { scope: '', realPath: '/project' } });
  trial.policy = { ownCommands: command.tested === null ? [{ kind: 'tests', folder: '', words: ['check'] }] : [] };
  const scripted = tools.map(([tool, family]) => ({
    family,
    manifests: ['manifest'],
    hasTests: () => true,
    testStep: (_, { trial: isTrial, into }) => (isTrial && tool === null ? null : commandFor(tool).stepFor(into)),
  }));
  const real = toolchains.splice(0, Infinity, ...scripted);
  const inTurn = vi.spyOn(Crew, 'inTurn').mockImplementation((_, job) => job(stage.crew));
  try {
    return { result: await action(), bases: inTurn.mock.calls.map((call) => call[2]) };
  } finally {
    inTurn.mockRestore();
    toolchains.splice(0, Infinity, ...real);
  }
}

/** `told` has each outcome in the order in which it came, as `a killed`. */
export async function trialOf(subjects, script = {}, { wishes, tools, prepare, ...settings } = {}) {
  const stage = staged(script, { known: proven(), ...settings });
  const [outcomes, told, progress] = [{}, [], []];
  stage.trial.watcher.onProgress = (words) => progress.push(words);
  prepare?.(stage);
  const onOutcome = ({ name }, outcome) => {
    outcomes[name] = outcome;
    told.push(`${name} ${outcome.status}`);
  };
  const { bases } = await onStage(stage, () => testMutants(stage.trial, subjects, onOutcome, wishes), tools);
  return { ...stage, outcomes, told, progress, bases };
}
