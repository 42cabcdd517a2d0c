import { SourceText } from '../../../server/src/base/source-text';
import { Suite } from '../../../server/src/results/suite';
import { syntax } from '../mutators/support';

export const unmarked = (marked: string) => marked.replace(/[«»]/g, '');
export const rangeOf = (marked: string) => ({ start: marked.indexOf('«'), end: marked.indexOf('»') - 1 });
export const withMarks = (code: string, { start, end }) =>
  `${code.slice(0, start)}«${code.slice(start, end)}»${code.slice(end)}`;

export async function versionOf(file: string, marked: string) {
  const text = new SourceText(unmarked(marked));
  return { file, text, units: (await syntax.digests(file, text)).units };
}

/**
 * A suite made by hand. In a file's words, `group.title=digest` is a test, `@word` is a word that it mentions, and any
 * other is the digest of a helper. A setting is `family digest`. The packages are the root and those in `packages/`.
 */
export function suiteOf(files: Record<string, string>, settings: Record<string, string> = {}) {
  return new Suite({
    files: Object.entries(files).map(([file, content]) => {
      const words = content.split(' ');
      const tests = words.filter((word) => word.includes('=')).map((word) => word.split('='));
      return {
        file,
        tests: tests.map(([name, digest]) => ({ file, titles: name.split('.'), digest, start: 0, end: 0 })),
        helpers: words.filter((word) => /^\w+$/.test(word)),
        mentions: { has: (word) => words.includes(`@${word}`) },
      };
    }),
    settings: Object.entries(settings).map(([file, content]) => {
      const [family, digest] = content.split(' ');
      return { file, family, digest };
    }),
    packageOf: (file) => /^packages\/\w+/.exec(file)?.[0] ?? '',
  });
}

/** From `file` or `file group.title`. */
export function testName(name: string) {
  const [file, titles] = name.split(' ');
  return { file, titles: titles?.split('.') ?? [] };
}
