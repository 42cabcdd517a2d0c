import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '../../../server/src/workspace/project';
import { changedWithoutGit } from '../../support/change';
import { lcov } from '../../support/made-reports';

export type Before = Record<string, string>;
export type After = Record<string, string | null>;

export const fail = '[changed]\nweakening = "fail"\n';
const project = { 'unproven.toml': fail, 'lib/z.ts': 'z();\n', 'coverage/lcov.info': lcov({ 'lib/z.ts': [1] }) };

/** A small project in which weakenings fail, after a change. `opened` is the folder that is checked. */
export async function afterChange(before: Before, after: After, { opened = '', gitIgnored = [], since = 'HEAD' } = {}) {
  const checked = new Project(join(changedWithoutGit({ ...project, ...before }, after), opened));
  const { git } = checked;
  const list = git.list.bind(git);
  git.list = async (args) => (await list(args))?.filter((file) => !gitIgnored.includes(file)) ?? null;
  checked.configure({ changedSince: since });
  await checked.refresh();
  return checked;
}

export async function effectsOf(before: Before, after: After, options = {}) {
  const { evidence, failing, blockers } = await (await afterChange(before, after, options)).verdict();
  const findings = evidence.elsewhere.filter(({ kind }) => kind === 'weakening');
  const outcomeOf = (finding) => (finding.review ? 'excused' : failing.includes(finding) ? 'fails' : 'warns');
  return {
    ...evidence.change,
    blockers,
    findings,
    /** `file:line fails|warns|excused` of each weakening. */
    found: findings.map((finding) => `${finding.file}:${finding.span?.start.line ?? null} ${outcomeOf(finding)}`),
    messages: findings.map(({ message }) => message),
  };
}

type Case = [name: string, before: Before, after: After, ...expected: string[]];

/** Each case ends with the list that `effectsOf` gives under `key`. */
export function checkEach(key: 'found' | 'messages' | 'better' | 'worse', cases: Case[], base: Before = {}) {
  test.each(cases)('%s', async (_, before, after, ...expected) => {
    expect((await effectsOf({ ...base, ...before }, after))[key]).toEqual(expected);
  });
}

/** Gives a file from its lines. */
export function fileNamed(name: string) {
  return (...lines: string[]) => ({ [name]: `${lines.join('\n')}\n` });
}

/** An entry of the allow-list. */
export function entry(rule: string, reason = 'These need a database server.') {
  return `${rule}\nreason = "${reason}"\nowner = "data"\nruns_for_real = "the nightly job"\n`;
}
