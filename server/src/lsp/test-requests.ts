import type { Connection } from 'vscode-languageserver';
import { measuredLines } from '../present/marks';
import * as protocol from '../protocol';
import { coverageOfTest, testsOfFunction, tracedTests } from '../service/reaching-tests';
import type { Session } from './session';

/** The requests about which tests run which code. */
export function handleTestRequests(connection: Connection, session: Session): void {
  connection.onRequest(protocol.functionTests, async ({ uri, line }) => {
    const place = session.placeOf(uri);
    if (place === null) return { refused: 'This file is in no open folder.' };
    const { folder, file } = place;
    const found = await testsOfFunction(await folder.live.analysed(), file, line + 1);
    if ('refused' in found) return found;
    const tests = found.tests.map(({ name, kills, file: own, line: at }) => ({
      name,
      kills,
      location: own === null ? null : session.lineLocation(folder, own, at ?? 1),
    }));
    return { ...found, tests };
  });

  connection.onRequest(protocol.tracedTests, async () => {
    const tests = [];
    for (const folder of session.folders.values())
      for (const { id, name, file, line, files } of await tracedTests(await folder.live.analysed())) {
        const location = session.lineLocation(folder, file ?? '', line ?? 1);
        tests.push({ id, name, location, files: files.map((own) => session.uriOf({ folder, file: own })) });
      }
    return tests;
  });

  connection.onRequest(protocol.testCoverage, async ({ uri, id }) => {
    const place = session.placeOf(uri);
    const view = await place?.folder.live.view(place.file);
    if (!place || !view) return { functions: [], lines: [] };
    const { functions, lines } = await coverageOfTest(await place.folder.live.analysed(), place.file, id);
    const ran = new Set(lines);
    return {
      functions: functions.map((own) => ({ ...own, line: own.line - 1 })),
      lines: (lines === null ? [] : measuredLines(view.result)).map(({ line, hits }) => ({
        line: line - 1,
        ran: hits > 0 && ran.has(line),
      })),
    };
  });
}
