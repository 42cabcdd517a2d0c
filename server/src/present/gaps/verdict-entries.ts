import type { Verdict } from '../../analysis/gate/verdict';
import { groupBy } from '../../base/collections';
import type { Finding } from '../../model/finding';
import { isCodeKind } from '../../model/kinds';
import type { ProjectFiles } from '../../model/project-files';
import { byRank } from '../ranking';
import { sayOnce } from './entries';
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
  const tally = tallyOf(
    verdict.byFile.flatMap((own) => {
      const rest = own.filter((one) => one.state === 'open' && isCodeKind(one.kind) && !failing.has(one));
      return rest[0] === undefined ? [] : sayOnce(rest, factsOf(verdict, files, rest[0].file));
    }),
  );
  return tally === '' ? null : `${tally}. \`${explainCommand(verdict)}\` says where to start`;
}

export function explainCommand({ changed }: Verdict): string {
  return `unproven explain${changed === null ? '' : ` --changed ${changed.ref}`}`;
}
