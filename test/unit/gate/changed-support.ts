import { SourceText } from '../../../server/src/base/source-text';
import { fileChange } from '../../../server/src/locate/file-change';

/** What differs, as plain data, for cases that a project on disk cannot set up without git or a race. */
export function changesOf(base: Record<string, string>, today: Record<string, string>, ignored: string[] = []) {
  const changeOf = (file: string) =>
    fileChange(file, file in base ? new SourceText(base[file]) : null, new SourceText(today[file] ?? ''));
  return {
    ref: 'main',
    among: async (files: readonly string[]) =>
      new Map(files.filter((file) => base[file] !== today[file]).map((file) => [file, changeOf(file)])),
    differing: async () => [],
    replacedSettings: async () => null,
    isIgnored: (file: string) => ignored.includes(file),
  };
}
