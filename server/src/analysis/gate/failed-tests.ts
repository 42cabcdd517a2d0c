import { count, excerpt, someOf } from '../../base/words';
import type { ReportedTest } from '../../model/facts';

/** Runners report a file that they could not load as one failed test. */
export function standsForFile({ name, group, language }: ReportedTest): boolean {
  if (language === 'python') return group === null;
  return /\.[cm]?[jt]sx?$/.test(name) && (name === group || /^(?:\/|\w:\\)/.test(name));
}

/** Which tests failed, and which files could not be loaded and why. Null when none did. */
export function failedTestsSentence(tests: readonly ReportedTest[]): string | null {
  const failed = tests.filter(({ outcome }) => outcome === 'failed');
  const [file, ...otherFiles] = failed.filter(standsForFile);
  const names = failed.filter((test) => !standsForFile(test)).map(({ name }) => name);
  const parts = names.length === 0 ? [] : [`${count(names.length, 'test')} failed: ${someOf(names)}`];
  if (file !== undefined) {
    const others = otherFiles.length === 0 ? '' : `, nor could ${count(otherFiles.length, 'other file')}`;
    parts.push(
      `${excerpt(file.name, 200)} could not be loaded${others}${file.reason === null ? '' : `: ${file.reason}`}`,
    );
  }
  return parts.join('. ') || null;
}
