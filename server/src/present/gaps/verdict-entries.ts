import type { Verdict } from '../../analysis/gate/verdict';
import { groupBy } from '../../base/collections';
import type { Finding } from '../../model/finding';
import { isCodeKind } from '../../model/kinds';
import type { ProjectFiles } from '../../model/project-files';
import { byRank } from '../ranking';
import { type SameThing, sayOnce } from './entries';
import { factsOf } from './file-facts';
import { entriesOf, type Entry } from './gaps';
import { tallyOf } from './words';

/** Some of a verdict's findings, given in source order, as entries, the best first. No file is parsed for it. */
export function rankedEntries(verdict: Verdict, files: ProjectFiles, findings: readonly Finding[]): Entry[] {
  return [...groupBy(findings, ({ file }) => file)]
    .flatMap(([file, own]) => entriesOf(own, factsOf(verdict, files, file), null))
    .sort(byRank);
}

/** Counts the open findings on code that do not fail the gate, and names the command that shows them. */
export function restSentence(verdict: Verdict, files: ProjectFiles): string | null {
  const failing = new Set(verdict.failing);
  // A file at a time, since a large project has hundreds of thousands, which need not all be held.
  function* things(): Iterable<SameThing> {
    for (const own of verdict.byFile) {
      const rest = own.filter((one) => one.state === 'open' && isCodeKind(one.kind) && !failing.has(one));
      if (rest[0] !== undefined) yield* sayOnce(rest, factsOf(verdict, files, rest[0].file));
    }
  }
  const tally = tallyOf(things());
  return tally === '' ? null : `${tally}. \`${explainCommand(verdict)}\` says where to start`;
}

export function explainCommand({ changed }: Verdict): string {
  return `unproven explain${changed === null ? '' : ` --changed ${changed.ref}`}`;
}
