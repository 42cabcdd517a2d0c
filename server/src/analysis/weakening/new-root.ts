import { readConfig } from '../../config/config';
import { configFile } from '../../config/keys';
import type { Changes } from '../gate/changed-lines';
import type { Change, Effects } from './change';
import { editedSettings } from './edited-settings';

/** A folder with a new `unproven.toml` is a root when it is checked by itself, and the settings above it stop applying. */
export async function newRoot(change: Change, changes: Changes): Promise<Effects> {
  const outer = await changes.replacedSettings();
  if (outer === null) return { weakenings: [] };
  const edited = editedSettings(configFile, change);
  const what = `makes this folder a root, so that \`${outer.file}\` no longer applies when it is checked by itself`;
  const failsBy = readConfig(outer.text).failsOnWeakening(configFile) ? 'outer' : 'neither';
  return { weakenings: [{ ...edited.at(edited.firstNewLine() ?? 1), what, failsBy }] };
}
