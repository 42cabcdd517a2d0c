import { type Connection, type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver';
import { append, concatenated, groupBy, onceForEach, sum } from '../base/collections';
import { eachInTurns } from '../base/pause';
import { count } from '../base/words';
import type { Finding } from '../model/finding';
import { withoutLineFindings } from '../model/line-finding';
import { baselinedNote } from '../present/baseline-words';
import { entriesOf, type ProblemEntry, squiggleOf, tierOf, unusableFiles } from '../present/problems';
import type { Settings } from '../protocol';
import type { Verdict } from '../service/judged';
import { pauseEvery } from '../service/live-folder';
import { type Folder, lspRange, type Session } from './session';

/** VS Code shows at most 1,000 diagnostics for a file and silently drops the rest. */
const mostInOneFile = 999;

/** Publishes diagnostics, and sends a file's again only when they have changed. */
export class Diagnostics {
  /** How many the cap has kept out of the Problems panel. */
  leftOut = 0;
  private readonly sent = new Map<string, string>();
  /** A long file has a thousand diagnostics, and a keystroke must not wait for them. */
  private readonly pause = pauseEvery(2);
  private queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly connection: Connection,
    private readonly session: Session,
  ) {}

  /** Open documents come from today's text; closed ones from each folder's last verdict. */
  publish(scope: 'open' | 'all'): Promise<void> {
    const run = (): Promise<void> => this.publishNow(scope);
    this.queue = this.queue.then(run, run);
    return this.queue;
  }

  private async publishNow(scope: 'open' | 'all'): Promise<void> {
    const { documents, settings } = this.session;
    const open = new Map<string, ProblemEntry[]>();
    for (const { uri } of documents.values()) {
      const view = await this.session.view(uri);
      if (view !== null) open.set(uri, entriesOf(view.findings, settings, true));
    }
    const wanted = new Map(open);
    const problems = new Map<string, Diagnostic[]>();
    for (const folder of settings.enabled ? this.session.folders.values() : []) {
      this.collect(folder, scope === 'all' ? null : open, open, wanted);
      this.collectProblems(folder, problems);
    }

    const kept = await this.capped(wanted, open, scope);
    const uris = scope === 'all' ? new Set([...this.sent.keys(), ...kept.keys(), ...problems.keys()]) : open.keys();
    for (const uri of uris) await this.send(uri, [...(problems.get(uri) ?? []), ...(kept.get(uri) ?? [])]);
  }

  /**
   * Adds the verdict's entries to `wanted`: all of a closed file's, and an open file's project-level ones. `only`
   * limits the documents.
   */
  private collect(
    folder: Folder,
    only: ReadonlyMap<string, unknown> | null,
    open: ReadonlyMap<string, readonly ProblemEntry[]>,
    wanted: Map<string, ProblemEntry[]>,
  ): void {
    const { verdict } = folder.live;
    if (verdict === null) return;
    const byFile = entriesByFile(this.session.settings)(verdict);
    const places = [...(only?.keys() ?? [])].flatMap((uri) => this.session.placesOf(uri));
    const files = only === null ? byFile.keys() : places.filter((one) => one.folder === folder).map(({ file }) => file);
    const elsewhere = new Set(verdict.evidence.elsewhere);
    for (const file of files) {
      const uri = this.session.uriOf({ folder, file });
      const entries = (byFile.get(file) ?? []).filter(
        ({ finding }) => !open.has(uri) || finding.kind === 'floor' || elsewhere.has(finding),
      );
      // Two workspace folders can hold one file, or share a root and its lists.
      const known = wanted.get(uri) ?? [];
      const seen = new Set(entries.length === 0 ? [] : known.map(wordsAndLine));
      wanted.set(uri, [...known, ...entries.filter((entry) => seen.size === 0 || !seen.has(wordsAndLine(entry)))]);
    }
  }

  private collectProblems(folder: Folder, problems: Map<string, Diagnostic[]>): void {
    const { verdict } = folder.live;
    for (const { file, span, code, message } of verdict === null ? [] : unusableFiles(verdict)) {
      const uri = this.session.uriOf({ folder, file });
      const diagnostic = diagnosticAt(span, 'error', code, message);
      const isKnown = problems.get(uri)?.some((other) => JSON.stringify(other) === JSON.stringify(diagnostic)) ?? false;
      if (!isKnown) append(problems, uri, diagnostic);
    }
  }

  /** Keeps the most important within the caps: open files first, and in them survivors and skips before coverage. */
  private async capped(
    wanted: ReadonlyMap<string, readonly ProblemEntry[]>,
    open: ReadonlyMap<string, unknown>,
    scope: 'open' | 'all',
  ): Promise<Map<string, Diagnostic[]>> {
    const kept = new Map<string, Diagnostic[]>();
    const cut = new Map<string, number>();
    let room = this.session.settings.maxProblems;
    for (const tier of [0, 1, 2, 3]) {
      for (const [uri, entries] of wanted) {
        const ofTier = entries.filter(({ finding }) => tierOf(finding, open.has(uri)) === tier);
        await eachInTurns(ofTier, this.pause, (entry) => {
          if (room > 0 && (kept.get(uri)?.length ?? 0) < mostInOneFile - 1) {
            append(kept, uri, diagnosticOf(entry));
            room--;
          } else {
            cut.set(uri, (cut.get(uri) ?? 0) + 1);
          }
        });
      }
    }
    const rest = 'left out of this list. The Unproven view and `unproven check` have them all.';
    const note = (uri: string, amount: number, where: string): void =>
      append(
        kept,
        uri,
        diagnosticAt(null, 'information', 'left-out', `${count(amount, 'more finding')} ${where} ${rest}`),
      );
    let inClosedFiles = 0;
    for (const [uri, amount] of cut) {
      if (open.has(uri)) note(uri, amount, 'in this file');
      else inClosedFiles += amount;
    }
    if (scope === 'all') {
      this.leftOut = sum(cut.values(), (amount) => amount);
      const closed = (uris: Iterable<string>): string | undefined => [...uris].find((uri) => !open.has(uri));
      const host = closed(kept.keys()) ?? closed(cut.keys());
      if (host !== undefined && inClosedFiles > 0) note(host, inClosedFiles, 'in the workspace');
    }
    return kept;
  }

  private async send(uri: string, diagnostics: Diagnostic[]): Promise<void> {
    await this.pause();
    const text = JSON.stringify(diagnostics);
    if (text === (this.sent.get(uri) ?? '[]')) return;
    if (diagnostics.length === 0) this.sent.delete(uri);
    else this.sent.set(uri, text);
    await this.connection.sendDiagnostics({ uri, diagnostics });
  }
}

/** The entries of closed files. A finding with no file of its own is shown on the report that it came from. */
const entriesByFile = onceForEach((settings: Settings) =>
  onceForEach(({ byFile }: Verdict) => {
    // A file with only coverage findings can be skipped, since those are not listed for closed files.
    const listed = byFile.filter((own) => withoutLineFindings(own).length > 0);
    const entries = concatenated(listed.map((own) => entriesOf(own, settings, false)));
    const placed = entries.filter(({ finding }) => (finding.file ?? finding.report) !== null);
    return groupBy(placed, ({ finding }) => finding.file ?? finding.report ?? '');
  }),
);

const severities: Readonly<Record<ProblemEntry['severity'], DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  information: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

function diagnosticOf({ finding, severity }: ProblemEntry): Diagnostic {
  const { id, kind, message, baselined } = finding;
  return {
    ...diagnosticAt(
      squiggleOf(finding),
      severity,
      kind,
      baselined === true ? `${message} ${baselinedNote(finding)}` : message,
    ),
    data: { id },
  };
}

function diagnosticAt(
  span: Finding['span'],
  severity: ProblemEntry['severity'],
  code: string,
  message: string,
): Diagnostic {
  return { range: lspRange(span), severity: severities[severity], source: 'unproven', code, message };
}

function wordsAndLine({ finding }: ProblemEntry): string {
  return `${finding.span?.start.line} ${finding.message}`;
}
