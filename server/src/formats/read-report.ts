import { messageOf } from '../base/words';
import { type Format, NotAReport, type ReadResult, type ReportSource } from './format';
import { asUtf8, readStart } from './input/utf8';
import { formats } from './registry';
import { unreadTestReport } from './tests/unread-formats';
import { judgeUnrecognised } from './unrecognised';

const headLength = 64 * 1024;

/** Reads one file as whatever its content shows it to be. Never throws. */
export async function readReport(saved: ReportSource): Promise<ReadResult> {
  const source = asUtf8(saved);
  let format: Format | null = null;
  let start = '';
  try {
    const head = await readStart(source, headLength);
    start = head.text;
    format = formats.find((candidate) => candidate.recognises(head.text, source)) ?? null;
    if (!format) return await judgeUnrecognised(source, head.text, head.whole);
    return { status: 'read', format, facts: await format.read(source) };
  } catch (error) {
    if (error instanceof NotAReport)
      return unreadTestReport(start, source) ?? { status: 'other', message: error.message };
    // The source's own errors, such as a file that vanished, end up here too.
    return { status: 'unreadable', format, message: messageOf(error) };
  }
}

/**
 * Quickly reads only the wanted files from a large report. Null if the format has no `excerpt`, or the report looks
 * broken.
 */
export async function previewReport(
  saved: ReportSource,
  isWanted: (path: string) => boolean,
): Promise<ReadResult | null> {
  const source = asUtf8(saved);
  try {
    const head = await readStart(source, headLength);
    const format = formats.find((candidate) => candidate.recognises(head.text, source));
    const excerpt = await format?.excerpt?.(source, isWanted);
    if (format === undefined || excerpt === undefined) return null;
    const { bytes, paths } = excerpt;
    const chunks = async function* (): AsyncIterable<Uint8Array> {
      yield bytes;
    };
    const facts = await format.read({ ...source, size: bytes.length, chunks });
    if (facts.partial !== null || facts.kind !== 'coverage') return null;
    // An excerpt may hold a part of another file's data, which must not be taken for all of it.
    const files = facts.files.filter(({ path }) => isWanted(path));
    return { status: 'read', format, facts: { ...facts, files, pathsOfWhole: paths } };
  } catch {
    // Reading the whole report comes next, and says what is wrong with it.
    return null;
  }
}
