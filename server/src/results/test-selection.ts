// Extracts the part of a settings file that can decide which tests run. Edits to other parts cannot change that.
import { baseName } from '../base/paths';
import { parseOrUndefined } from '../formats/input/json';

const withoutSay = /lock|^go\.|^requirements|stryker|gremlins|^mutants\.toml$|^libs\.versions|^[jt]sconfig/;
const dependency = /<version>|\.version>|\d\.\d+\.\d|[<>=~]=\s*\d/;

export function selectionIn(file: string, text: string): string {
  const name = baseName(file);
  if (withoutSay.test(name)) return '';
  if (name === 'package.json') {
    const { scripts, jest, mocha, ava, workspaces } = Object(parseOrUndefined(text)) as Record<string, unknown>;
    const forTests = Object.entries(Object(scripts) as object).filter((pair) => testWords.test(pair.join(' ')));
    return JSON.stringify([forTests, jest, mocha, ava, workspaces]);
  }
  const sections = /\.(?:toml|cfg|ini)$/.test(name) ? text.split(/^(?=\[)/m) : [];
  const lines =
    sections.length === 0
      ? text.split('\n')
      : sections.flatMap((section) => {
          const [heading = '', ...body] = section.split('\n');
          return /^\[(?:.*test|workspace\]|features\])/.test(heading)
            ? body
            : body.filter((line) => /^\s*\w*tests?\s*=/.test(line));
        });
  return lines
    .filter((line) => !dependency.test(line) && !/^\s*(?:#|\/\/)/.test(line))
    .join('')
    .replace(/[\s"',;]/g, '');
}

const testWords = /test|spec|jest|mocha|ava\b/;
