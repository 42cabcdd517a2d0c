import type { Analysis } from '../analysis/analysis';
import { plainMarkdown } from '../base/markdown';
import { age, excerpt } from '../base/words';
import type { Finding, Review } from '../model/finding';
import type { ClientCommand } from '../protocol';
import type { Folder, Session } from './session';

/** The pieces that every hover is built from. All text from reports and lists is escaped here. */
export class HoverParts {
  constructor(
    private readonly session: Session,
    readonly folder: Folder,
    readonly analysis: Analysis,
  ) {}

  /** Links to our commands. A plain client has none, and gets the id to use on the command line. */
  actions({ id }: Finding, actions: readonly (readonly [label: string, command: ClientCommand])[]): string {
    if (!this.session.richClient) return `Id \`${id}\``;
    return actions
      .map(([label, command]) => `[${label}](${commandUri(command, { folder: this.folder.uri, id })})`)
      .join(' · ');
  }

  link(label: string, file: string, line: number): string {
    const location = this.session.lineLocation(this.folder, file, line);
    const target = this.session.richClient
      ? commandUri('unproven.openLocation', location)
      : `${safeInLink(location.uri)}#L${line}`;
    return `[${plainMarkdown(label)}](${target})`;
  }

  review(finding: Finding, { reason, owner, runsForReal, file, line }: Review): string {
    return [
      `> ${plainMarkdown(excerpt(reason, 1000))}`,
      [
        ...(owner === null ? [] : [`Owner: ${plainMarkdown(excerpt(owner))}`]),
        ...(runsForReal === null ? [] : [`Runs for real: ${plainMarkdown(excerpt(runsForReal, 120))}`]),
        this.link(`${file}:${line}`, file, line),
        this.actions(finding, [['Reopen', 'unproven.reopen']]),
      ].join(' · '),
    ].join('\n\n');
  }

  /** Which report says so, and how old it is. Empty for what the source scan found. */
  source(findings: readonly Pick<Finding, 'report' | 'outdated'>[]): string {
    const path = findings.find(({ report }) => report !== null)?.report;
    const report = this.analysis.placement.reports.find((candidate) => candidate.path === path);
    if (report === undefined) return '';
    const outdated = findings.some((finding) => finding.outdated)
      ? ' This code may have changed since: run the tool again.'
      : '';
    return `_From ${plainMarkdown(report.path)}, written ${age(report.writtenAt, Date.now())}.${outdated}_`;
  }
}

function commandUri(command: ClientCommand, argument: unknown): string {
  return `command:${command}?${safeInLink(encodeURIComponent(JSON.stringify([argument])))}`;
}

/** A parenthesis in a path would end a Markdown link early. */
function safeInLink(target: string): string {
  return target.replaceAll('(', '%28').replaceAll(')', '%29').replaceAll(' ', '%20');
}
