import type { Connection } from 'vscode-languageserver';
import { doctorLines } from '../present/doctor';
import type { Diagnostics } from './diagnostics';
import { marksOf } from './marks';
import { listFindings, neighbourOf } from './navigation';
import { pathOf, type Session } from './session';
import { statusOf } from './status';
import { treeChildren } from './tree';
import * as protocol from '../protocol';

/** The requests that only show something. */
export function handleViewRequests(connection: Connection, session: Session, diagnostics: Diagnostics): void {
  connection.onRequest(protocol.marks, async ({ uri, lines }) => {
    const view = await session.view(uri);
    const document = session.documents.get(pathOf(uri) ?? '');
    // Typing may have gone on meanwhile. No version then tells the client that these are for an earlier text.
    const isCurrent = view === null || view.result.text.text === document?.getText();
    return {
      version: isCurrent ? (document?.version ?? null) : null,
      marks: view === null ? [] : marksOf(view, session.settings, lines),
    };
  });
  connection.onRequest(protocol.status, ({ uri }) => statusOf(session, uri, diagnostics.leftOut));
  connection.onRequest(protocol.findings, (query) => listFindings(session, query));
  connection.onRequest(protocol.neighbour, ({ from, direction }) => neighbourOf(session, from, direction));
  connection.onRequest(protocol.tree, ({ parent, kinds }) => treeChildren(session, parent, kinds));

  connection.onRequest(protocol.reload, async () => {
    for (const { live } of session.folders.values()) live.refresh(true);
    for (const { live } of session.folders.values()) await live.settled();
    return null;
  });

  connection.onRequest(protocol.doctor, async () => {
    const reports: string[] = [];
    for (const { live } of session.folders.values()) {
      live.refresh();
      reports.push(
        doctorLines(await live.settled(), live.project.files, live.project.root.path, Date.now()).join('\n'),
      );
    }
    return `${reports.join('\n\n') || 'No folder is open.'}\n`;
  });

  connection.onRequest(protocol.coverageFiles, async () => {
    const files = [];
    for (const folder of session.folders.values()) {
      for (const { file, coverage, outdatedReports } of (await folder.live.settled()).evidence.files) {
        if (coverage === null) continue;
        const { totals, hits, unknownLines, summaryOnly } = coverage;
        // After an edit the tool's totals would vouch for lines that are gone, and say nothing of new ones.
        const today = { covered: hits.filter((hit) => hit > 0).length, total: hits.length + unknownLines.length };
        const { covered, total } = outdatedReports.length > 0 && !summaryOnly ? today : totals;
        files.push({ uri: session.uriOf({ folder, file }), covered, total });
      }
    }
    return files;
  });

  connection.onRequest(protocol.coverageLines, async ({ uri }) => {
    const place = session.placeOf(uri);
    const result = place === null ? null : await (await place.folder.live.analysis()).file(place.file);
    const { lines = [], hits = [] } = result?.coverage ?? {};
    const partial = new Set(
      result?.findings.flatMap(({ kind, span }) => (kind === 'partial-branch' ? (span?.start.line ?? []) : [])),
    );
    return Array.from(lines, (line, index) => ({ line: line - 1, hits: hits[index] ?? 0, partial: partial.has(line) }));
  });
}
