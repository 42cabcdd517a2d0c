import type { SourceText } from '../../base/source-text';
import { breakSettingOf, type Change, type Effects, type Weakening } from './change';
import { editedSettings } from './edited-settings';

/** A mutation tool's own threshold reaches the gate through its report, and is a floor like any other. */
export function changedToolThresholds(change: Change): Effects {
  // The settings may have moved to a file of another format, which is no rename.
  const deleted = change.changed.flatMap(({ file, before, today }) => (today ? [] : (thresholdIn(file, before) ?? [])));
  const weakenings = change.changed.flatMap(({ file, formerly, before, today }): Weakening[] => {
    const now = thresholdIn(file, today);
    const old = formerly === null ? (deleted[0] ?? null) : thresholdIn(formerly, before);
    if (now === null || now.percent >= (old?.percent ?? 100)) return [];
    const place = editedSettings(file, change).at(now.line);
    if (old !== null) return [{ ...place, what: `lowers \`break\` from ${old.percent}% to ${now.percent}%` }];
    const what = `adds \`break\`, so that a score of ${now.percent}% passes with survivors`;
    return [{ ...place, what, failsBy: 'base' }];
  });
  return { weakenings };
}

function thresholdIn(file: string, text: SourceText | null): { percent: number; line: number } | null {
  if (text === null) return null;
  const found = breakSettingOf(file)?.exec(withBlankComments(text.text));
  return found ? { percent: Number(/[\d.]+$/.exec(found[0])), line: text.lineAt(found.index) } : null;
}

/** The settings may be a script, JSON or YAML. In YAML, `src/*` needs no quotes and starts no comment. */
function withBlankComments(text: string): string {
  const stringOrComment = /(["'`]).*?\1|\B\/\*[^]*?\*\/|(?:\/\/|#).*/g;
  return text.replace(stringOrComment, (found, quote) => (quote ? found : ' '.repeat(found.length)));
}
