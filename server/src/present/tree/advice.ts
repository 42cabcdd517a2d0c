import type { Evidence } from '../../model/evidence';
import { missingRuns, type StepsFor } from '../doctor';
import { invocationLine, stepHeading } from '../steps';
import { keyOf, type Row } from './rows';

/** A row for each run that would write a missing report. A click starts it. */
export function adviceRows(evidence: Evidence, stepsFor: StepsFor): Row[] {
  return missingRuns(evidence, stepsFor).map(({ command, kinds, steps }, index) => {
    const run = kinds.includes('mutation') ? 'mutation' : 'tests';
    const label = run === 'tests' ? 'Run Tests with Coverage' : 'Mutate Everything';
    return {
      key: keyOf('leaf', 'advice', index),
      type: 'advice',
      label,
      description: [...new Set(steps.map(({ tool }) => tool))].join(', '),
      tooltip: [
        label,
        ...steps.flatMap((step) => [stepHeading(step), ...step.commands.map((one) => invocationLine(one, step))]),
      ].join('\n'),
      health: 'unknown',
      hasChildren: false,
      command,
      run,
    };
  });
}
