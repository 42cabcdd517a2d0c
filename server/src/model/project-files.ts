import { baseName } from '../base/paths';
import type { SourceText } from '../base/source-text';

/** The core's only view of the disk. A file is named relative to the root, with `/`, and never lies outside it. */
export interface ProjectFiles {
  /** Case-sensitive on every system. */
  has(file: string): boolean;
  /** Today's text, an unsaved buffer first. The same object comes back until the text changes. */
  text(file: string): SourceText | null;
  /** Every file with this base name, apart from dependencies, build output and fixtures. */
  named(baseName: string): readonly string[];
  /** Every file, apart from dependencies, build output and fixtures. */
  all(): readonly string[];
}

/** The same files with other texts, such as those that a report describes. */
export function withTexts(files: ProjectFiles, text: ProjectFiles['text']): ProjectFiles {
  return { has: (file) => files.has(file), named: (name) => files.named(name), all: () => files.all(), text };
}

/** The files whose paths end in these whole segments. */
export function filesEndingIn(files: Pick<ProjectFiles, 'named'>, tail: string): string[] {
  return files.named(baseName(tail)).filter((file) => `/${file}`.endsWith(`/${tail}`));
}
