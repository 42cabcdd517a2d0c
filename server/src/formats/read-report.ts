import { messageOf } from '../model/words';
import { type Format, NotAReport, type ReadResult, type ReportSource } from './format';
import { asUtf8, readStart } from './input/utf8';
import { formats } from './registry';
import { judgeUnrecognised } from './unrecognised';

const headLength = 64 * 1024;

/** Reads one file as whatever its content shows it to be. Never throws. */
export async function readReport(saved: ReportSource): Promise<ReadResult> {
  const source = asUtf8(saved);
  let format: Format | null = null;
  try {
    const head = await readStart(source, headLength);
    format = formats.find((candidate) => candidate.recognises(head.text, source)) ?? null;
    if (!format) return await judgeUnrecognised(source, head.text, head.whole);
    return { status: 'read', format, facts: await format.read(source) };
  } catch (error) {
    if (error instanceof NotAReport) return { status: 'other', message: error.message };
    // The source's own errors, such as a file that vanished, end up here too.
    return { status: 'unreadable', format, message: messageOf(error) };
  }
}
