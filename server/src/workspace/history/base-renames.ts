import { byText, groupBy } from '../../base/collections';
import { baseName } from '../../base/paths';
import type { SourceText } from '../../base/source-text';
import type { ProjectFiles } from '../../model/project-files';

/** Beyond this many pairs, only files with one base name are compared. */
const mostPairs = 40_000;

/**
 * Gives each added file the name of the deleted file that it was, staged or not. As for git, two files are a pair when
 * they share at least half their lines. A deleted file is used once, so that a second copy of it is new code.
 */
export function pairRenames(
  deleted: ReadonlyMap<string, SourceText>,
  added: readonly string[],
  files: ProjectFiles,
): Map<string, string> {
  const keyOf = (file: string): string => (deleted.size * added.length > mostPairs ? baseName(file) : '');
  const olds = groupBy(
    [...deleted].map(([file, text]) => ({ file, lines: linesOf(text) })),
    ({ file }) => keyOf(file),
  );
  const pairs = added.flatMap((file) => {
    const lines = [...linesOf(files.text(file))];
    return (olds.get(keyOf(file)) ?? []).flatMap((old) => {
      const shared = lines.filter((line) => old.lines.has(line)).length / Math.max(lines.length, old.lines.size);
      return shared >= 0.5 ? [{ file, old, shared }] : [];
    });
  });
  const renames = new Map<string, string>();
  const used = new Set<string>();
  for (const { file, old } of pairs.sort((a, b) => b.shared - a.shared || byText(a.file, b.file))) {
    if (renames.has(file) || used.has(old.file)) continue;
    renames.set(file, old.file);
    used.add(old.file);
  }
  return renames;
}

function linesOf(text: SourceText | null): Set<string> {
  return new Set(text?.text.match(/\S[^\r\n]*/g));
}
