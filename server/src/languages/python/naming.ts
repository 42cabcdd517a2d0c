import { baseName } from '../../base/paths';
import type { ReportedTest } from '../../model/facts';
import type { DeclaredTest, TestNaming } from '../language';
import { captures, sourceIndex } from '../titles';

export const pythonNaming: TestNaming = {
  finder(project) {
    const byFunction = sourceIndex(project, (text) => captures(text, /\bdef[ \t]+(test[\p{L}\p{N}_]*)/gu));
    return (test) => {
      const { parts } = nameOf(test);
      // Nothing says where the module's name ends and the classes begin, so each part is tried as the file's.
      const named = [...new Set(parts)]
        .flatMap((part) => project.files.named(`${part}.py`))
        .filter((file) => titlesIn(file, parts) !== null);
      const logged = test.logged
        .flatMap(({ path }) => project.resolve(path) ?? [])
        .filter((file) => named.includes(file));
      if (named.length > 0) return logged.length > 0 ? logged : named;
      return test.marker === null ? [] : (byFunction().get(parts.at(-1) ?? '') ?? []);
    };
  },

  match(test, file, { tests }, text) {
    const { parts, parameters } = nameOf(test);
    const withParameters = (titles: readonly string[]): string[] =>
      titles.map((title, index) => (index === titles.length - 1 ? title + parameters : title));
    const titles = titlesIn(file, parts);
    if (titles === null) {
      const endsName = (site: DeclaredTest): boolean =>
        site.titles.slice(-parts.length).join('.') === parts.slice(-site.titles.length).join('.');
      const sites = tests.filter((site) => !site.isSuite && endsName(site));
      return sites.map((site) => ({ site, titles: withParameters(site.titles), certain: false }));
    }
    if (titles.length === 0) {
      // A module that was skipped while it was imported is reported as one test.
      const range = { start: 0, end: text.text.length };
      const module = { titles, patterns: titles, isSuite: true, range, nameRange: text.trimmedLine(1) };
      return [{ site: module, titles, certain: true }];
    }
    // Of two definitions with one name Python keeps the last. An inherited test is placed on its class.
    const siteOf = (wanted: readonly string[]): DeclaredTest | undefined =>
      tests.findLast((site) => site.titles.at(-1) === wanted.at(-1) && site.titles.join('.') === wanted.join('.'));
    const site = siteOf(titles) ?? siteOf(titles.slice(0, -1));
    return site ? [{ site, titles: withParameters(titles), certain: true }] : [];
  },
};

/** Reads JUnit's `tests.test_a.TestB` and `test_c[1]`, and a marker's `tests/test_a.py::TestB::test_c[1] (call)`. */
function nameOf({ name, group }: ReportedTest): { parts: string[]; parameters: string } {
  const plain = name.replace(/ \((?:setup|call|teardown)\)$/, '');
  const cut = plain.includes('[') ? plain.indexOf('[') : plain.length;
  const path = `${group ?? ''}.${plain.slice(0, cut).replace(/\.py(?=::|$)/, '')}`;
  return { parts: path.split(/::|[./\\]/).filter((part) => part !== ''), parameters: plain.slice(cut) };
}

/** What is left of the dotted name after the file's module; null when the name does not lead to this file. */
function titlesIn(file: string, parts: readonly string[]): string[] | null {
  const stem = file.slice(0, -'.py'.length);
  const module = baseName(stem);
  const path = `.${stem.replaceAll('/', '.')}`;
  const end = parts.findIndex((part, index) => {
    if (part !== module) return false;
    const reported = `.${parts.slice(0, index + 1).join('.')}`;
    return path.endsWith(reported) || reported.endsWith(path);
  });
  return end < 0 ? null : parts.slice(end + 1);
}
