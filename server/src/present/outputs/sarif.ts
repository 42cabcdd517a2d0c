import { isAbsolutePath, joinPath } from '../../base/paths';
import { count } from '../../base/words';
import { configFile } from '../../config/keys';
import type { Finding } from '../../model/finding';
import { findingKinds, kinds } from '../../model/kinds';
import { factsOf, isUnreached } from '../gaps/file-facts';
import { adviceOf } from '../gaps/words';
import { worstFirst } from '../ranking';
import { levelOf, type Output } from './output';

/** GitHub rejects a run with more. */
const mostResults = 25_000;

export const sarif: Output = (verdict, { files, repositoryPrefix, version }) => {
  const failing = new Set(verdict.failing);
  // Code scanning ignores SARIF's suppressions, so a reviewed finding would be an open alert.
  const ranked = worstFirst(
    verdict.findings.filter(({ state }) => state === 'open'),
    failing,
  );
  const leftOut = ranked.length - mostResults;
  const notes = verdict.blockers.map((blocker) => ({ level: 'error', message: messageOf(blocker) }));
  if (leftOut > 0) {
    const note = `${count(leftOut, 'result')} left out, the least important, to stay within GitHub's limit of 25,000 a run.`;
    notes.push({ level: 'warning', message: messageOf(note) });
  }
  const run = {
    tool: {
      driver: {
        name: 'Unproven',
        version,
        rules: findingKinds.map((kind) => ({
          id: kind,
          shortDescription: { text: kinds[kind].title },
          fullDescription: { text: kinds[kind].meaning },
          help: { text: `${kinds[kind].meaning} ${kinds[kind].remedy}` },
        })),
      },
    },
    invocations: [{ executionSuccessful: verdict.blockers.length === 0, toolExecutionNotifications: notes }],
    columnKind: 'utf16CodeUnits',
    results: ranked.slice(0, mostResults).map((finding) => ({
      ruleId: finding.kind,
      ruleIndex: findingKinds.indexOf(finding.kind),
      level: levelOf(finding, failing),
      message: messageOf(
        finding.kind === 'survivor'
          ? `${finding.message} ${adviceOf(finding, isUnreached(finding, factsOf(verdict, files, finding.file)))}`
          : finding.message,
      ),
      locations: [{ physicalLocation: locationOf(finding, repositoryPrefix) }],
      partialFingerprints: { 'unprovenId/v1': finding.id },
      baselineState: finding.baselined === true ? 'unchanged' : finding.newSinceBaseline === true ? 'new' : undefined,
    })),
  };
  return [
    `${JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] })}\n`,
  ];
};

/** In SARIF's plain text, `[text](target)` is a link. */
function messageOf(text: string): { text: string } {
  return { text: text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text };
}

/** GitHub needs a location for every result, so one without a file points at its report. */
function locationOf({ file, span, report }: Finding, prefix: string): object {
  const path = file ?? (report === null || isAbsolutePath(report) ? configFile : report);
  const uri = joinPath(prefix, path).split('/').map(encodeURIComponent).join('/');
  const region =
    span === null
      ? { startLine: 1 }
      : {
          startLine: span.start.line,
          startColumn: span.start.column,
          endLine: span.end.line,
          endColumn: span.end.column,
        };
  return { artifactLocation: { uri }, region };
}
