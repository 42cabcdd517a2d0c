import type { ProjectFiles } from '../../server/src/model/project-files';
import { SourceText } from '../../server/src/base/source-text';

/** A project held in memory, for tests of the pure core. */
export function memoryFiles(contents: Record<string, string>): ProjectFiles {
  const texts = new Map(Object.entries(contents).map(([file, text]) => [file, new SourceText(text)]));
  return {
    has: (file) => texts.has(file),
    text: (file) => texts.get(file) ?? null,
    named: (name) => [...texts.keys()].filter((file) => file.split('/').at(-1) === name),
    all: () => [...texts.keys()],
  };
}
