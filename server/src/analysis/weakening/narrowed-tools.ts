import { RE2JS } from 're2js';
import { folderOf, isWithin, relativeTo } from '../../base/paths';
import { globsOrFolders, type Matcher } from '../../base/wildcard';
import { excerpt } from '../../base/words';
import { familyOf, isMeasurable, isTestCode } from '../../languages/code';
import type { AddedReview } from '../../model/evidence';
import type { Change, Effects, Weakening } from './change';
import { editedSettings } from './edited-settings';
import { isToolSettings, type ScopeValue, scopeValuesIn } from './tool-scopes';

/** Edits to a tool's settings that drop code or tests from its reports, and so hide them from the gate. */
export function narrowedTools(change: Change, reviews: readonly AddedReview[]): Effects {
  const edited = change.changed.filter(({ file }) => isToolSettings(file));
  // Settings may move from one file to another.
  const old = edited.flatMap(({ file, formerly, before }) => scopeValuesIn(formerly ?? file, before));
  const weakenings = edited.flatMap(({ file, formerly, before, today }): Weakening[] => {
    const [then, now] = [scopeValuesIn(formerly ?? file, before), scopeValuesIn(file, today)];
    const settings = editedSettings(file, change);
    const named = (values: readonly ScopeValue[]): Set<string> => filesNamedBy(values, folderOf(file), change);
    const isNew = (value: ScopeValue): boolean => !old.some((one) => meaningOf(one) === meaningOf(value));
    const wasLeftOut = named(old.filter(({ way }) => way === 'leaves-out'));
    const leftOut = now.filter(
      (one) =>
        one.way === 'leaves-out' &&
        isNew(one) &&
        !reviews.some((review) => review.file === file && review.line === one.line) &&
        (!namesFiles(one) || [...named([one])].some((source) => !wasLeftOut.has(source))),
    );
    const taking = now.filter(({ way }) => way === 'takes');
    const kinds = new Map(taking.map((one) => [`${one.key} ${one.about}`, one]));
    const narrowed = [...kinds.values()].flatMap((first) => {
      const isAlike = ({ key, about, way }: ScopeValue): boolean =>
        way === 'takes' && key === first.key && about === first.about;
      const [was, is] = [then.filter(isAlike), named(now.filter(isAlike))];
      // If the base had no list, nothing records what the tool took then: the reports are today's.
      const lost = [...(was.length > 0 ? named(was) : before === null ? [] : besideTheNamed(is, first, change))];
      const source = lost.find((one) => !is.has(one));
      return source === undefined
        ? []
        : {
            ...settings.at(settings.firstNewLine(first.line) ?? first.line, first.line),
            what: `takes ${source} out of \`${first.key}\``,
          };
    });
    const added = leftOut.map(({ key, value, line }) => ({
      ...settings.at(line),
      what: `leaves more out of the reports, with \`${excerpt(value)}\` under \`${key}\``,
    }));
    return [...added, ...narrowed];
  });
  return { weakenings };
}

/** Some kinds of quotes need their backslashes doubled. */
function meaningOf({ way, value }: ScopeValue): string {
  return `${way} ${value.replace(/\\+/g, '\\')}`;
}

/** Whether the setting's values are file patterns, and not patterns for lines, names, tags or kinds of mutant. */
function namesFiles({ key }: ScopeValue): boolean {
  return /^(?:--)?(?:omit|excludes?|exclude_globs|exclude-files|ignore(?:-glob)?|norecursedirs|do_not_mutate|mutate|collectCoverageFrom|\w+IgnorePatterns)$/.test(
    key,
  );
}

/** The files that the values match. Tools read a value as a glob, a folder, a module or a part of a path, so each is tried. */
function filesNamedBy(values: readonly ScopeValue[], folder: string, change: Change): Set<string> {
  const matchers = values.map(({ key, value, about }) => {
    const plain = value.replace(/^<rootDir>\/|^\.\/|:\d.*|\.(?:class|java)$|\\+(?=\.)|\$$/g, '');
    const globs = [plain, plain.replace(/(?<=\w)\.(?=\w)/g, '/')].flatMap((path) =>
      [path, `**/${path.replace(/^\*\//, '')}`, `**/${path}.*`].map((one) => one.replace(/\/\*$/, '')),
    );
    const ways = [globsOrFolders(globs), ...(/exclude-files|IgnorePatterns/.test(key) ? searchesFor(value) : [])];
    return (file: string): boolean => isAbout(file, about) && ways.some((matches) => matches(relativeTo(folder, file)));
  });
  const candidates = change.files.inScope().filter((file) => isWithin(folder, file));
  return new Set(
    candidates.filter((file) => !change.policy.excludes(file) && matchers.some((matches) => matches(file))),
  );
}

/** None for an expression that RE2 cannot read, such as one with a lookahead. */
function searchesFor(expression: string): Matcher[] {
  try {
    const pattern = RE2JS.compile(expression.replaceAll('\\\\', '\\'));
    return [(path) => pattern.matcher(path).find()];
  } catch {
    return [];
  }
}

/** A first list narrows a tool when it leaves out files that lie beside those it names. */
function besideTheNamed(named: ReadonlySet<string>, { about }: ScopeValue, { files, policy }: Change): string[] {
  const folders = new Set([...named].map((file) => `${familyOf(file)} ${folderOf(file)}`));
  return files
    .inScope()
    .filter(
      (file) => isAbout(file, about) && !policy.excludes(file) && folders.has(`${familyOf(file)} ${folderOf(file)}`),
    );
}

function isAbout(file: string, about: ScopeValue['about']): boolean {
  return about === 'code' ? isMeasurable(file) : familyOf(file) !== null && isTestCode(file);
}
