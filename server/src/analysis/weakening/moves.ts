import { configFile } from '../../config/keys';
import { isMeasurable, isTestCode } from '../../languages/code';
import type { Change, Effects, Weakening } from './change';
import { editedSettings } from './edited-settings';

/** Moving a file under an existing `exclude` pattern removes it from the score, just as a new pattern would. */
export function movesOutOfScore(change: Change): Effects {
  const { policy, basePolicy } = change;
  const weakenings = change.changed.flatMap(({ file, formerly, today }): Weakening[] => {
    if (today === null || formerly === null || !isMeasurable(formerly) || basePolicy.excludes(formerly)) return [];
    const place = { file, span: today.spanOf(today.trimmedLine(1)) };
    if (policy.excludes(file) && basePolicy.excludes(file)) {
      const reason = editedSettings(configFile, change).reasonNaming(file);
      const remedy = `Move it back, or give the reason in a comment in ${configFile} that names ${file}.`;
      return [{ ...place, reason, remedy, what: `moves ${formerly} to where \`exclude\` leaves it out` }];
    }
    if (!isTestCode(file) || !policy.excludesTests(file)) return [];
    const what = `moves ${formerly} among the test code, which is not scored`;
    return [{ ...place, reason: null, remedy: '', what, failsBy: 'neither' }];
  });
  return { weakenings };
}
