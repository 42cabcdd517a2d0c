// The CI workflows that `unproven init --ci` writes.
import { commandLine } from '../base/command-line';
import type { CiSetup } from '../toolchains/toolchain';

export const ciServices = ['github', 'gitlab'] as const;
export type CiService = (typeof ciServices)[number];

export interface WorkflowFacts {
  /** Their folders start from the top of the checkout, as does `folder`, which is the project's. */
  readonly setups: readonly CiSetup[];
  readonly folder: string;
  readonly defaultBranch: string;
  /** What `npm install` is given to get this Unproven. `dependency` when the project's own packages have it. */
  readonly source: 'dependency' | { readonly spec: string | null };
}

export const sourceVariable = 'UNPROVEN_SOURCE';

const quoted = (text: string): string => JSON.stringify(text);
const distinct = (lines: readonly string[]): string[] => [...new Set(lines)];
const indented = (spaces: number, lines: readonly string[]): string[] => lines.map((line) => ' '.repeat(spaces) + line);

export function workflowText(service: CiService, facts: WorkflowFacts): string {
  return `${(service === 'github' ? github(facts) : gitlab(facts)).join('\n')}\n`;
}

function variables({ source }: WorkflowFacts, key: string): string[] {
  if (source === 'dependency') return [];
  const fillIn =
    " # Fill in Unproven's git URL, as git+https://HOST/OWNER/unproven.git#COMMIT, or the URL of its tarball.";
  return [`${key}:`, `  ${sourceVariable}: ${quoted(source.spec ?? '')}${source.spec === null ? fillIn : ''}`];
}

/** Each runs in a shell of its own, from the top of the checkout. */
function installs({ setups, source }: WorkflowFacts): string[] {
  const own = setups.flatMap(({ commands, folder }) =>
    commands.length === 0 ? [] : inFolder(folder, commands.join(' && ')),
  );
  const unproven = `npm install --global "\${${sourceVariable}:?is empty. Fill it in at the top of this workflow.}"`;
  return [...(source === 'dependency' ? [] : [unproven]), ...distinct(own)];
}

function inFolder(folder: string, command: string): string {
  return folder === '' ? command : `cd ${commandLine([folder])} && ${command}`;
}

function unproven({ source, folder }: WorkflowFacts, words: string): string {
  return inFolder(folder, `${source === 'dependency' ? 'npx --no ' : ''}unproven ${words}`);
}

/** As a block, a command needs no quotes. */
const script = (lead: string, command: string): string[] => [
  `- ${lead}|`,
  `${' '.repeat(lead === '' ? 2 : 4)}${command}`,
];

function github(facts: WorkflowFacts): string[] {
  const actions = new Map(
    facts.setups.toReversed().flatMap(({ action }) => (action ? [[action.uses, action.with]] : [])),
  );
  const setup = [
    '- uses: actions/checkout@v4',
    '  with: { fetch-depth: 0 }',
    '- uses: actions/setup-node@v4',
    '  with: { node-version: 22 }',
    ...[...actions].flatMap(([uses, inputs]) => [`- uses: ${uses}`, `  with: ${inputs}`]),
    ...installs(facts).flatMap((command) => script('run: ', command)),
  ];
  return [
    '# Tests the mutants that a change puts in doubt. `unproven prove` finds the base of each kind of event by itself.',
    'name: Unproven',
    'on:',
    '  pull_request:',
    '  merge_group:',
    '  push:',
    `    branches: [${quoted(facts.defaultBranch)}]`,
    'permissions:',
    '  contents: read',
    ...variables(facts, 'env'),
    'jobs:',
    '  prove:',
    '    runs-on: ubuntu-latest',
    '    steps:',
    ...indented(6, [
      ...setup,
      ...script('run: ', unproven(facts, 'prove --format github --also "markdown=$GITHUB_STEP_SUMMARY"')),
    ]),
  ];
}

function gitlab(facts: WorkflowFacts): string[] {
  const debian = distinct(facts.setups.flatMap((setup) => setup.debian));
  const apt = debian.length === 0 ? [] : [`apt-get update && apt-get install --yes ${debian.join(' ')}`];
  const rust = debian.includes('rustup') ? ['export PATH="$HOME/.cargo/bin:$PATH"'] : [];
  return [
    '# Tests the mutants that a change puts in doubt. `unproven prove` finds the base of each kind of pipeline by itself.',
    '.unproven:',
    '  image: node:22-trixie',
    ...indented(2, facts.source === 'dependency' ? ['variables:'] : variables(facts, 'variables')),
    '    GIT_DEPTH: "0"',
    '  before_script:',
    ...indented(
      4,
      [...apt, ...rust, ...installs(facts).map((command) => `(${command})`)].flatMap((command) => script('', command)),
    ),
    '',
    'unproven:',
    '  extends: .unproven',
    '  rules:',
    "    # A merge train's pipeline is one of these too.",
    '    - if: $CI_PIPELINE_SOURCE == "merge_request_event"',
    '    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH',
    '  script:',
    ...indented(4, script('', unproven(facts, 'prove'))),
  ];
}
