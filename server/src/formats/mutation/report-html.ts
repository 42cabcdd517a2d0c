import { baseName } from '../../base/paths';
import type { MutationFacts } from '../../model/facts';
import { type Format, NotAReport, ReportError, type ReportSource } from '../format';
import { textChunks } from '../input/utf8';
import { readReportSchema } from './report-schema';

const names = /^mutation(?:-report)?\.html$/;

/** The page that holds the report schema's JSON in a script. It is all that StrykerJS and Stryker.NET write by default. */
export const reportHtml: Format<MutationFacts> = {
  id: 'mutation-html',
  kind: 'mutation',
  names,
  foundAs: /^infection\.html$/,
  foundAmongReports: /^mutation.*\.html$/,
  // The viewer's script comes first and can fill the first 64 KiB, so the file's name counts too.
  recognises: (head, source) =>
    /^\s*<(?:!doctype html|html)/i.test(head) &&
    (/mutation-test-report-app|MutationTestElements/.test(head) || /^mutation.*\.html?$/.test(baseName(source.path))),
  read: (source) => readReportSchema({ chunks: () => embeddedJson(source) }),
};

const assignment = /(?:\bapp|'\)|"\)|\.item\(0\))\.report = (?=\{)/;
/** The writers split the string at each `<`, so that a source file cannot close the script. */
const splitString = /<" ?\+ ?"/g;
const carriedLength = 24;

/** The rest of the line or script that assigns the report, without its semicolon. */
async function* embeddedJson(source: ReportSource): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  let stage: 'before' | 'inside' | 'after' = 'before';
  let isViewer = names.test(baseName(source.path));
  let linksItsData = false;
  let text = '';
  for await (const chunk of textChunks(source)) {
    text += chunk;
    if (stage === 'before') {
      isViewer ||= text.includes('mutation-test-report');
      linksItsData ||= /<mutation-test-report-app[^<>]*\ssrc=|<script[^<>]*\ssrc="report\.js"/.test(text);
      const match = assignment.exec(text);
      if (match) {
        text = text.slice(match.index + match[0].length);
        stage = 'inside';
      }
    }
    if (stage === 'inside') {
      const lineEnd = text.search(/\n|<\/script>/);
      const end = lineEnd < 0 ? safeCut(text) : lineEnd;
      const json = text.slice(0, end).replace(splitString, '<');
      yield encoder.encode(lineEnd < 0 ? json : json.trimEnd().replace(/;$/, ''));
      text = text.slice(end);
      if (lineEnd >= 0) stage = 'after';
    }
    if (stage !== 'inside') text = text.slice(-1024);
  }
  if (!/<\/html>/i.test(text)) throw new ReportError('the page ends before </html>, so the report was cut short');
  if (stage === 'inside') throw new ReportError('the line that starts with `app.report =` never ends');
  // Mull and Stryker4s write the JSON beside the page, where it is read.
  if (stage === 'before' && linksItsData) throw new NotAReport('the page only links its report');
  if (stage === 'before') throw new (isViewer ? ReportError : NotAReport)('the page holds no mutation report');
}

/** An offset near the end that splits neither an escaped `<` nor a surrogate pair, and holds back a final semicolon. */
function safeCut(text: string): number {
  const cut = Math.max(text.length - carriedLength, 0);
  const bracket = text.slice(Math.max(cut - 6, 0), cut).lastIndexOf('<');
  if (bracket >= 0) return Math.max(cut - 6, 0) + bracket;
  return /[\ud800-\udbff]/.test(text.charAt(cut - 1)) ? cut - 1 : cut;
}
