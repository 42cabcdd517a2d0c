import { type Figure, formatPercent, type PackageFigures } from '../../analysis/gate/figures';
import type { FloorResult } from '../../analysis/gate/floors';
import type { Verdict } from '../../analysis/gate/verdict';
import type { FileEvidence } from '../../model/evidence';
import type { Row } from './rows';

/** The coverage and the mutation score of a file or a package, with its floors. A missing figure is named as missing. */
export function figuresOf(
  verdict: Verdict,
  floorLabel: string,
  files: readonly FileEvidence[],
  { coverage, mutation, hasSource }: Pick<PackageFigures, 'coverage' | 'mutation' | 'hasSource'>,
): { words: string[]; health: Row['health'] } {
  const floors = verdict.floors.filter((floor) => floor.label === floorLabel);
  const figure = (measure: FloorResult['measure'], value: Figure | null, word: string, missing: string): string[] => {
    const floor = floors.find((candidate) => candidate.measure === measure);
    if (value === null) return hasSource ? [missing] : [];
    return [
      `${formatPercent(value, floor?.percent)} ${word}${floor === undefined ? '' : ` (floor ${floor.percent}%)`}`,
    ];
  };
  const isOutdated = files.some(({ outdatedReports }) => outdatedReports.length > 0);
  const isUnknown = isOutdated || (hasSource && (coverage === null || mutation === null));
  return {
    words: [
      ...figure('coverage', coverage, 'covered', 'no coverage data'),
      ...figure('mutation', mutation, 'killed', 'not mutation-tested'),
      ...(isOutdated ? ['outdated'] : []),
    ],
    health: floors.some(({ holds, advisory }) => !holds && !advisory) ? 'bad' : isUnknown ? 'unknown' : 'good',
  };
}
