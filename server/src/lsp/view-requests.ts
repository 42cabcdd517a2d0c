import type { Connection } from 'vscode-languageserver';
import { namesOfFindings } from '../present/change-words';
import { fileTotals, marksOf, measuredLines } from '../present/marks';
import { statusOf } from '../present/status';
import { explain, explainFormats } from '../service/explain';
import { diagnose } from '../service/reports';
import type { Diagnostics } from './diagnostics';
import { listFindings, neighbourOf } from './navigation';
import { lspRange, pathOf, type Session } from './session';
import { functionNodes, rowFindings, treeChildren } from './tree';
import * as protocol from '../protocol';

/** The requests that only show something. */
export function handleViewRequests(connection: Connection, session: Session, diagnostics: Diagnostics): void {
  connection.onRequest(protocol.marks, async ({ uri, lines }) => {
    const view = await session.view(uri);
    const document = session.documents.get(pathOf(uri) ?? '');
    // The document may have changed during the await. A null version tells the client that the marks are stale.
    const isCurrent = view === null || view.result.text.text === document?.getText();
    const marks =
      view === null ? [] : marksOf(view, session.settings, lines && { first: lines.first + 1, last: lines.last + 1 });
    return {
      version: isCurrent ? (document?.version ?? null) : null,
      marks: marks.map(({ span, ...style }) => ({ ...style, range: lspRange(span) })),
    };
  });
  connection.onRequest(protocol.status, async ({ uri }) => {
    const judged = [...session.folders.values()].flatMap((folder) => {
      const { verdict } = folder.live;
      return verdict === null ? [] : { name: session.nameOf(folder), verdict };
    });
    const active = uri === null || judged.length === 0 ? null : await session.view(uri);
    return statusOf(judged, active, diagnostics.leftOut, Boolean(session.settings.proveOnSave));
  });
  connection.onRequest(protocol.findings, (query) => listFindings(session, query));
  connection.onRequest(protocol.neighbour, ({ from, direction }) => neighbourOf(session, from, direction));
  connection.onRequest(protocol.tree, (query) => treeChildren(session, query));
  connection.onRequest(protocol.rowFindings, ({ row, kinds }) => rowFindings(session, row, kinds));
  connection.onRequest(protocol.functionRows, ({ uri }) => functionNodes(session, uri));
  connection.onRequest(protocol.brief, (ref) =>
    session.withFindings([ref], async (judged, [finding], folder) => {
      const briefs = await explain(judged, { targets: [finding.id] });
      const name = session.withFolder(folder, namesOfFindings([finding]));
      return 'refused' in briefs ? briefs : { text: explainFormats.text(briefs), name };
    }),
  );

  connection.onRequest(protocol.reload, async () => {
    for (const { live } of session.folders.values()) live.refresh(true);
    for (const { live } of session.folders.values()) await live.settled();
    return null;
  });

  connection.onRequest(protocol.doctor, async () => {
    const reports: string[] = [];
    for (const { live } of session.folders.values()) {
      live.refresh();
      reports.push(diagnose(await live.judge()).join('\n'));
    }
    return `${reports.join('\n\n') || 'No folder is open.'}\n`;
  });

  connection.onRequest(protocol.coverageFiles, async () => {
    const files = [];
    for (const folder of session.folders.values()) {
      for (const { file, ...totals } of fileTotals((await folder.live.settled()).evidence.files))
        files.push({ uri: session.uriOf({ folder, file }), ...totals });
    }
    return files;
  });

  connection.onRequest(protocol.coverageLines, async ({ uri }) => {
    const place = session.placeOf(uri);
    const view = await place?.folder.live.view(place.file);
    return view ? measuredLines(view.result).map((measured) => ({ ...measured, line: measured.line - 1 })) : [];
  });
}
