import { QuickRound } from '../../../server/src/runs/trials/quick-round';
import { testName } from '../results/support';
import { mutant, staged } from './support';

export const [x, y, one, two] = ['x.test.ts', 'y.test.ts', 'x.test.ts one', 'x.test.ts two'];
export const likely = (name: string, ...tests: string[]) => mutant(name, { likely: tests.map(testName) });

/** A round that has not yet run. `test` takes mutants or their names. */
export function quickRound(script = {}, settings = {}) {
  const stage = staged(script, settings);
  const outcomes = {};
  const settle = ({ name }, outcome) => (outcomes[name] = outcome);
  const quick = new QuickRound(stage.crew, stage.command, [], stage.reach, settle);
  const test = async (subjects, ...rest) => {
    await quick.test(subjects, ...rest);
    return { ...stage, quick, outcomes, unsure: [...quick.unsure].map(({ name }) => name) };
  };
  return { ...stage, quick, outcomes, test };
}

export const tested = (subjects, script = {}, settings = {}) => quickRound(script, settings).test(subjects);
