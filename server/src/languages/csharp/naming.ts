import { remembered } from '../../base/collections';
import type { ReportedTest } from '../../model/facts';
import type { DeclaredTest, TestMatch, TestNaming } from '../language';
import { captures, sourceIndex } from '../titles';

export const csharpNaming: TestNaming = {
  finder(project) {
    const byClass = sourceIndex(project, (text) => captures(text, /\b(?:class|record|struct)\s+@?([\p{L}\p{N}_]+)/gu));
    const known = new Map<string | null, readonly string[]>();
    return (test) =>
      remembered(known, test.group, () => {
        const { namespace, classes } = classOf(test);
        // Neither a file's name nor its folder need say what it declares.
        const files = byClass().get(classes[0] ?? '') ?? [];
        return files.filter((file) => declaresNamespace(project.files.text(file)?.text, namespace));
      });
  },

  match(test, _file, { tests }, text) {
    const { classes, fixture } = classOf(test);
    const suite = tests.find(({ isSuite, titles }) => isSuite && titles.join('+') === classes.join('+'));
    if (suite === undefined) return [];
    const [, method = '', invocation = ''] = /^([^(<]*?) ?([(<].*)?$/s.exec(test.name) ?? [];
    const chosenName = test.titles?.[0];
    const members = tests.filter(
      ({ isSuite, titles }) => !isSuite && titles.slice(0, -1).join('+') === classes.join('+'),
    );
    const named = members.filter(({ titles }) => titles.at(-1) === (chosenName ?? method));
    const methods =
      named.length > 0
        ? named
        : members.filter(({ displayName }) => displayName === method || displayName === test.name);
    const titlesWith = (own: string): string[] => [...classes.slice(0, -1), classes.at(-1) + fixture, own];
    const matchOf = (site: DeclaredTest): TestMatch => {
      const takesArguments = !/^\s*\(\s*\)/.test(text.text.slice(site.nameRange.end, site.range.end));
      // A data row with a custom display name shows no arguments, so that name tells it from the others.
      const row = takesArguments && invocation === '' && method !== site.titles.at(-1) ? `(${test.name})` : invocation;
      return { site, titles: titlesWith(site.titles.at(-1) + (takesArguments ? row : '')), certain: true };
    };
    // An inherited test, or one named at run time, is placed on its class.
    return methods.length > 0 ? methods.map(matchOf) : [{ site: suite, titles: titlesWith(test.name), certain: false }];
  },
};

/** From `Shop.Tests.TillTests+Drawer`, `Shop.Rounding<Int32>` or `Shop.Rates("EUR")`. */
function classOf({ group }: ReportedTest): { namespace: string; classes: string[]; fixture: string } {
  const [, name = '', fixture = ''] = /^([^(<[]*)(.*)$/s.exec(group ?? '') ?? [];
  const dot = name.lastIndexOf('.');
  const classes = name
    .slice(dot + 1)
    .replace(/`\d+/g, '')
    .split('+');
  return { namespace: name.slice(0, Math.max(dot, 0)), classes, fixture };
}

/** A file may declare several namespaces, side by side or one inside another. */
function declaresNamespace(text: string | undefined, namespace: string): boolean {
  const declared = captures(text, /^[ \t]*namespace\s+([\p{L}\p{N}_.]+)/gmu);
  if (namespace === '' || declared.includes(namespace)) return namespace !== '' || declared.length === 0;
  const isInside = (outer: string, part: string): boolean => `${namespace}.`.startsWith(`${outer}${part}.`);
  return declared.reduce((outer, part) => (isInside(outer, part) ? `${outer}${part}.` : outer), '') === `${namespace}.`;
}
