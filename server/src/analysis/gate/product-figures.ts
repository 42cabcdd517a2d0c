import type { FileEvidence } from '../../model/evidence';
import type { CoverageTotals } from '../../model/facts';
import { type Figure, figureOf } from './figures';

export interface ProductFigures {
  /** The tools' own total, test code included. */
  readonly reported: Figure;
  readonly product: Figure;
}

/** Null when the reports measure no test code. */
export function productFigures(files: readonly FileEvidence[]): ProductFigures | null {
  if (files.every(({ withTests }) => withTests === undefined)) return null;
  const totals = (which: keyof ProductFigures): CoverageTotals[] =>
    files.flatMap(({ coverage, withTests }) => withTests?.[which] ?? coverage?.totals ?? []);
  const reported = figureOf(totals('reported')) as Figure;
  const product = figureOf(totals('product').filter(({ total }) => total > 0)) ?? { ...reported, reached: 0, total: 0 };
  return reported.total === product.total && reported.reached === product.reached ? null : { reported, product };
}
