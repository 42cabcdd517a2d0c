import type { Verdict } from '../../analysis/gate/verdict';
import { groupBy } from '../../base/collections';
import type { Finding } from '../../model/finding';
import { isCodeKind } from '../../model/kinds';
import type { ProjectFiles } from '../../model/project-files';
import { byRank } from '../ranking';
import { factsOf } from './file-facts';
import { entriesOf, type GapEntry } from './gaps';
import { tallyOf } from './words';

/** Some of a verdict's findings, given in source order, as entries, the best first. No file is parsed for it. */
export function rankedEntries(verdict: Verdict, files: ProjectFiles, findings: readonly Finding[]): GapEntry[] {
  return [...groupBy(findings, ({ file }) => file)]
    .flatMap(([file, own]) => entriesOf(own, factsOf(verdict, files, file), null))
    .sort(byRank);
}

/** Counts the open findings on code that do not fail the gate, and names the command that shows them. */
export function restSentence(verdict: Verdict): string | null {
  const failing = new Set(verdict.failing);
  // A file at a time, since a large project has hundreds of thousands, which need not all be held.
  function* rest(): Iterable<Finding> {
    for (const own of verdict.byFile)
      yield* own.filter((one) => one.state === 'open' && isCodeKind(one.kind) && !failing.has(one));
  }
  const tally = tallyOf(rest()).join(', ');
  return tally === '' ? null : `${tally}. \`${explainCommand(verdict)}\` says where to start`;
}

export function explainCommand({ changed }: Verdict): string {
  return `unproven explain${changed === null ? '' : ` --changed ${changed.ref}`}`;
}
