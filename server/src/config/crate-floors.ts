import type { SourceText } from '../base/source-text';
import type { FloorFile, FloorRule } from './policy';
import { TomlSettings } from './toml-settings';

export const crateFloorsFile = 'scripts/coverage_floors.toml';

/** One `[lines]` table. A key is a folder under `crates/`, and its floor covers the files under its `src/`. */
export function readCrateFloors(text: SourceText | null, file: string): FloorFile {
  const settings = new TomlSettings(file, text);
  const floors = settings.entries(settings.root.children.get('lines')).flatMap((setting): FloorRule[] => {
    const percent = settings.number(setting, 100);
    if (percent === undefined) return [];
    const folder = `crates/${setting.key}`;
    const floor = { percent, advisory: false, file, span: settings.spanOf(setting), label: folder, folder };
    return [{ measure: 'coverage', floors: ({ under }) => [{ ...floor, files: under.get(`${folder}/src`) ?? [] }] }];
  });
  return { floors, problems: settings.problems };
}
