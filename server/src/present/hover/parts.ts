import { codeSpan, plainMarkdown, sentenceMarkdown } from '../../base/markdown';
import { isWithin } from '../../base/paths';
import type { Range } from '../../base/source-text';
import { age, count, excerpt } from '../../base/words';
import type { Finding, Mutant, Review } from '../../model/finding';
import { pulledFolder } from '../../model/shared';
import { recordsFolder } from '../../model/stamp';
import { baselinedNote } from '../baseline-words';
import type { FileView } from '../file-view';

export type FindingAction =
  'markEquivalent' | 'allowSkip' | 'reopen' | 'showMutantDiff' | 'copyTestBrief' | 'retestMutant' | 'replayFault';

/** The targets of Markdown links, as the editor understands them. */
export interface Links {
  /** Null for an editor that cannot run our commands. */
  readonly action: ((action: FindingAction, ids: readonly string[]) => string) | null;
  /** The editor puts the diagnostics under the pointer into the same hover. */
  readonly showsProblems: boolean;
  place(file: string, line: number): string;
}

const mostTests = 5;

/** The pieces that every hover is built from. All text from reports and lists is escaped here. */
export class HoverParts {
  constructor(
    readonly view: FileView,
    private readonly links: Links,
    /** The findings whose diagnostic the editor already shows in this hover. */
    private readonly told: ReadonlySet<Finding>,
  ) {}

  /** A section's first line. The message is left out if the editor already shows it as a diagnostic. */
  heading(title: string, finding: Finding, sentence = finding.message): string {
    return this.told.has(finding) ? `**${title}**` : `**${title}.** ${sentenceMarkdown(sentence)}`;
  }

  /** The note on a baselined finding, unless its diagnostic, which has the same note, is shown. */
  baselined(finding: Finding): string[] {
    return finding.baselined === true && !this.told.has(finding) ? [baselinedNote(finding)] : [];
  }

  /** An editor without our commands gets the id, to use on the command line. */
  actions(
    findings: readonly Pick<Finding, 'id'>[],
    actions: readonly (readonly [label: string, action: FindingAction])[],
  ): string {
    const ids = findings.map(({ id }) => id);
    const target = this.links.action;
    if (target === null) return `Id ${ids.map((id) => `\`${id}\``).join(' ')}`;
    return actions.map(([label, action]) => `[${label}](${safeInLink(target(action, ids))})`).join(' · ');
  }

  link(label: string, file: string, line: number): string {
    return `[${plainMarkdown(label)}](${safeInLink(this.links.place(file, line))})`;
  }

  /** The tests that ran these mutants, where a report names them, or else those that run the function around `range`. */
  async testLinks(mutants: readonly Mutant[], range: Range | null): Promise<string> {
    const { tests, total, within } = await this.view.testsOf(mutants, range, mostTests);
    if (tests.length === 0) return '';
    const links = tests.map(({ name, file, line }) =>
      file === null ? plainMarkdown(excerpt(name, 100)) : this.link(excerpt(name, 100), file, line ?? 1),
    );
    const lead = within === undefined ? `Run by ${count(total, 'test')}` : `${codeSpan(excerpt(within))} is run by`;
    return `${lead}: ${links.join(', ')}${total > tests.length ? ` and ${total - tests.length} more` : ''}`;
  }

  review(findings: readonly Finding[], { reason, owner, runsForReal, file, line }: Review): string {
    return [
      `> ${plainMarkdown(excerpt(reason, 1000))}`,
      [
        ...(owner === null ? [] : [`Owner: ${plainMarkdown(excerpt(owner))}`]),
        ...(runsForReal === null ? [] : [`Runs for real: ${plainMarkdown(excerpt(runsForReal, 120))}`]),
        this.link(`${file}:${line}`, file, line),
        this.actions(findings, [['Reopen', 'reopen']]),
      ].join(' · '),
    ].join('\n\n');
  }

  /** Names the report that the findings come from, and its age. Empty for findings of the source scan. */
  source(findings: readonly Pick<Finding, 'report' | 'outdated' | 'mutant'>[]): string {
    const path = findings.find(({ report }) => report !== null)?.report;
    const report = this.view.reports.find((candidate) => candidate.path === path);
    const verdict = findings.find(({ mutant }) => mutant?.verdict?.pulledFrom)?.mutant?.verdict;
    const commit = verdict?.pulledFrom ?? (report && isWithin(pulledFolder, report.path) ? report.stamp?.commit : null);
    const isOutdated = findings.some(({ outdated }) => outdated);
    if (commit) {
      const since = isOutdated ? ' This code has changed since.' : '';
      return `_From CI, at ${commit.slice(0, 7)}, ${age(verdict?.at ?? report?.writtenAt ?? 0, Date.now())}.${since}_`;
    }
    if (report === undefined) return '';
    const outdated = isOutdated ? ' This code may have changed since: run the tool again.' : '';
    const origin = isWithin(recordsFolder, report.path) ? 'a run' : `${plainMarkdown(report.path)}, written`;
    return `_From ${origin} ${age(report.writtenAt, Date.now())}.${outdated}_`;
  }
}

/** A parenthesis in a path would end a Markdown link early. */
function safeInLink(target: string): string {
  return target.replaceAll('(', '%28').replaceAll(')', '%29').replaceAll(' ', '%20');
}
