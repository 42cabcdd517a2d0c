import { type Figure, formatFigure } from '../analysis/gate/figures';
import { productFigures } from '../analysis/gate/product-figures';
import type { FileEvidence } from '../model/evidence';

/** The scored coverage. If the reports also measure test code, both figures are given: with it and without it. */
export function coverageWords(scored: Figure | null, files: readonly FileEvidence[]): string | null {
  const figures = productFigures(files);
  if (figures === null) return scored && formatFigure(scored);
  const { reported, product } = figures;
  if (product.total === 0) return `${formatFigure(reported)}, all of it test code`;
  if (scored === null || scored.total === product.total)
    return `${formatFigure(product)} of product code; ${formatFigure(reported)} with test code`;
  return `${formatFigure(scored)}; product code alone ${formatFigure(product)}`;
}
