import type { Verdict } from '../../analysis/gate/verdict';
import { onceForEach } from '../../base/collections';

/** The verdict as the view lists it while baselined findings are hidden. */
export const withoutBaselined = onceForEach(
  (verdict: Verdict): Verdict => ({
    ...verdict,
    findings: verdict.findings.filter(({ baselined }) => baselined !== true),
  }),
);
