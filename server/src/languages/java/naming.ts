import type { ReportedTest } from '../../model/facts';
import { filesEndingIn } from '../../model/project-files';
import type { DeclaredTest, TestMatch, TestNaming } from '../language';
import { captures, sourceIndex } from '../titles';

export const javaNaming: TestNaming = {
  finder(project) {
    const byName = sourceIndex(project, (text) => {
      const names = text.includes('Test') ? captures(text, /\b(?:class|void)\s+([\p{L}\p{N}_]+)/gu) : [];
      return [...names, ...captures(text, /@DisplayName\("([^"\n]+)"/g)];
    });
    return (test) => {
      for (const name of classNamesOf(test)) {
        const named = filesEndingIn(project.files, `${name.replace(/\$.*/s, '').replaceAll('.', '/')}.java`);
        if (named.length > 0) return named;
      }
      if (test.language !== 'java') return [];
      // A class that shares another's file, or that is reported by its display name.
      const [, folder = '', outer = ''] = /^(?:([\w.]+)\.)?([^$]*)/.exec(test.group ?? methodOf(test).name) ?? [];
      return (byName().get(outer) ?? []).filter((file) => file.includes(folder.replaceAll('.', '/')));
    };
  },

  match(test, _file, { tests }, text) {
    const names = classNamesOf(test);
    const suites = tests.filter(({ isSuite }) => isSuite);
    const suite = names.flatMap((className) => suites.filter((site) => isNamed(site, className)))[0];
    const { name, types, invocation } = methodOf(test);
    const methods = tests.filter(
      (site) =>
        !site.isSuite &&
        (suite === undefined ? names.length === 0 : site.titles.slice(0, -1).join() === suite.titles.join()) &&
        (site.titles.at(-1) === name || site.displayName === test.name),
    );
    const overloads = methods.filter((site) => {
      const declared =
        /^\s*\(((?:[^()]|\([^()]*\))*)\)/.exec(text.text.slice(site.nameRange.end, site.range.end))?.[1] ?? '';
      return types.length === 0 ? declared.trim() === '' : types.every((type) => declared.includes(type));
    });
    const withInvocation = (site: DeclaredTest): TestMatch => ({
      site,
      titles: [...site.titles.slice(0, -1), site.titles.at(-1) + (site.displayName === test.name ? '' : invocation)],
      certain: true,
    });
    if (methods.length > 0) return (overloads.length > 0 ? overloads : methods).map(withInvocation);
    if (suite === undefined) return [];
    // A disabled class may be reported as one test. An inherited test, or one named at run time, is placed on its class.
    const isWholeClass = test.name === '' || names.includes(test.name) || test.name === suite.titles.at(-1);
    const own = /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) ? name + invocation : test.name;
    return [{ site: suite, titles: isWholeClass ? suite.titles : [...suite.titles, own], certain: isWholeClass }];
  },
};

function isNamed({ titles, displayName }: DeclaredTest, className: string): boolean {
  return className === displayName || `.${className}`.endsWith(`.${titles.join('$')}`);
}

/** Surefire names the suite after the class even where the test case has a display name. A marker has `Class#method`. */
function classNamesOf({ group, suites, name, marker }: ReportedTest): string[] {
  const inName = marker === null ? undefined : /^([\w.$]+)[#.]\w/.exec(name)?.[1];
  return [group, suites.at(-1), inName].filter((found): found is string => Boolean(found));
}

/** `adds(int, String)[2]`, `adds()`, `adds[2]` or `adds`. */
function methodOf({ name, marker }: ReportedTest): { name: string; types: string[]; invocation: string } {
  const own = marker === null ? name : name.replace(/^[\w.$]+[#.](?=\w)/, '');
  const [, method = '', types = '', invocation = ''] = /^([^([{]*)(?:[({]([^(){}]*)[)}])?(.*)$/s.exec(own) ?? [];
  return { name: method, types: types.match(/\w+/g) ?? [], invocation };
}
