// The CI workflows that `unproven init --ci` writes.
import { commandLine } from '../base/command-line';
import { joinPath } from '../base/paths';
import { recordsFolder } from '../model/stamp';
import type { CiSetup } from '../toolchains/toolchain';

export const ciServices = ['github', 'gitlab'] as const;
export type CiService = (typeof ciServices)[number];

export interface WorkflowFacts {
  /** The setups' folders, and the project's `folder`, are relative to the root of the checkout. */
  readonly setups: readonly CiSetup[];
  readonly folder: string;
  readonly defaultBranch: string;
  /** What `npm install` is given to get this Unproven. `dependency` when the project's own packages have it. */
  readonly source: 'dependency' | { readonly spec: string | null };
}

export const sourceVariable = 'UNPROVEN_SOURCE';

const shards = 4;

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

const installUnproven = `npm install --global "\${${sourceVariable}:?is empty. Fill it in at the top of this workflow.}"`;

/** Each runs in a shell of its own, from the top of the checkout. */
function installs({ setups, source }: WorkflowFacts): string[] {
  const own = setups.flatMap(({ commands, folder }) =>
    commands.length === 0 ? [] : inFolder(folder, commands.join(' && ')),
  );
  return [...(source === 'dependency' ? [] : [installUnproven]), ...distinct(own)];
}

/** Only the commands that install Unproven itself. */
function ownInstall(facts: WorkflowFacts): string[] {
  if (facts.source !== 'dependency') return [installUnproven];
  const setups = facts.setups.filter(({ commands }) => commands.some((one) => /^(?:npm|pnpm|yarn|bun) /.test(one)));
  return installs({ ...facts, setups });
}

function inFolder(folder: string, command: string): string {
  return folder === '' ? command : `cd ${commandLine([folder])} && ${command}`;
}

function unproven({ source, folder }: WorkflowFacts, words: string): string {
  return inFolder(folder, `${source === 'dependency' ? 'npx --no ' : ''}unproven ${words}`);
}

// Commands are written as YAML block scalars, which need no quoting.
const runStep = (command: string): string[] => ['- run: |', `    ${command}`];
const scriptItems = (commands: readonly string[]): string[] =>
  commands.flatMap((command) => ['    - |', `      ${command}`]);

function github(facts: WorkflowFacts): string[] {
  const actions = new Map(
    facts.setups.toReversed().flatMap(({ action }) => (action ? [[action.uses, action.with]] : [])),
  );
  const isWeekly = "github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'";
  const checkout = [
    '- uses: actions/checkout@v4',
    '  with: { fetch-depth: 0 }',
    '- uses: actions/setup-node@v4',
    '  with: { node-version: 22 }',
  ];
  const cache = [
    '  with:',
    `    path: ${quoted(joinPath(facts.folder, recordsFolder))}`,
    '    key: unproven-${{ matrix.shard }}-${{ github.sha }}-${{ github.run_id }}-${{ github.run_attempt }}',
  ];
  const setup = [
    ...checkout,
    ...[...actions].flatMap(([uses, inputs]) => [`- uses: ${uses}`, `  with: ${inputs}`]),
    ...installs(facts).flatMap(runStep),
  ];
  return [
    '# Tests the mutants that a change puts in doubt. `unproven prove` finds the base of each kind of event by itself.',
    'name: Unproven',
    'on:',
    '  pull_request:',
    '  merge_group:',
    '  push:',
    `    branches: [${quoted(facts.defaultBranch)}]`,
    '  schedule:',
    '    - cron: "17 3 * * 0"',
    '  workflow_dispatch:',
    'permissions:',
    '  contents: read',
    ...variables(facts, 'env'),
    'jobs:',
    '  prove:',
    `    if: \${{ !(${isWeekly}) }}`,
    '    runs-on: ubuntu-latest',
    '    steps:',
    ...indented(6, [
      ...setup,
      "# The summary compares with the weekly job's figures, once there are any.",
      ...runStep(`${unproven(facts, 'pull')} || true`),
      ...runStep(unproven(facts, 'prove --format github --also "markdown=$GITHUB_STEP_SUMMARY"')),
    ]),
    '',
    '  # Once a week every mutant is tested, in parts. A part that runs out of time goes on when its job is run again.',
    '  shard:',
    `    if: ${isWeekly}`,
    '    runs-on: ubuntu-latest',
    '    strategy:',
    '      fail-fast: false',
    `      matrix: { shard: [${Array.from({ length: shards }, (_, at) => at + 1).join(', ')}] }`,
    '    steps:',
    ...indented(6, [
      ...setup,
      '- uses: actions/cache/restore@v4',
      ...cache,
      '    restore-keys: unproven-${{ matrix.shard }}-${{ github.sha }}-',
      ...runStep(unproven(facts, 'prove --all --shard "$SHARD" --out "$RUNNER_TEMP/shard"')),
      `  env: { SHARD: "\${{ matrix.shard }}/\${{ strategy.job-total }}" }`,
      '  timeout-minutes: 340',
      '- uses: actions/cache/save@v4',
      '  if: failure()',
      ...cache,
      '- uses: actions/upload-artifact@v4',
      '  with: { name: "shard-${{ matrix.shard }}", path: "${{ runner.temp }}/shard", overwrite: true }',
    ]),
    '',
    "  # The only job that may write. It pushes the results for `unproven pull`, and runs none of the project's code.",
    '  judge:',
    '    needs: shard',
    '    runs-on: ubuntu-latest',
    '    permissions:',
    '      contents: write',
    '    steps:',
    ...indented(6, [
      ...checkout,
      ...ownInstall(facts).flatMap(runStep),
      '- uses: actions/download-artifact@v4',
      '  with: { pattern: "shard-*", path: "${{ runner.temp }}/shards" }',
      '# Survivors in old code do not fail this job. A missing shard does.',
      ...runStep(
        `${unproven(facts, 'check --artifact "$RUNNER_TEMP/shards" --also "markdown=$GITHUB_STEP_SUMMARY" --also "html=$RUNNER_TEMP/unproven.html"')} || test $? = 1`,
      ),
      '- uses: actions/upload-artifact@v4',
      '  with: { name: unproven-page, path: "${{ runner.temp }}/unproven.html", overwrite: true }',
      ...runStep(unproven(facts, 'push --artifact "$RUNNER_TEMP/shards"')),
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
    ...scriptItems([...apt, ...rust, ...installs(facts).map((command) => `(${command})`)]),
    '',
    'unproven:',
    '  extends: .unproven',
    '  rules:',
    "    # A merge train's pipeline is one of these too.",
    '    - if: $CI_PIPELINE_SOURCE == "merge_request_event"',
    '    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH',
    '  script:',
    ...scriptItems([unproven(facts, 'prove')]),
    '',
    '# Add a weekly pipeline schedule for these two. A part that runs out of time goes on when its job is run again.',
    'unproven-shard:',
    '  extends: .unproven',
    '  rules: [{ if: $CI_PIPELINE_SOURCE == "schedule" }]',
    `  parallel: ${shards}`,
    `  cache: { key: "unproven-$CI_NODE_INDEX", paths: [${quoted(joinPath(facts.folder, recordsFolder))}], when: always }`,
    '  script:',
    ...scriptItems([
      unproven(
        facts,
        'prove --all --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --out "$CI_PROJECT_DIR/unproven-shards/$CI_NODE_INDEX"',
      ),
    ]),
    '  artifacts: { paths: [unproven-shards] }',
    '',
    '# The only job that may write. Give its environment the variable UNPROVEN_PUSH_TOKEN, a token that can push.',
    'unproven-judge:',
    '  extends: .unproven',
    '  rules: [{ if: $CI_PIPELINE_SOURCE == "schedule" }]',
    '  needs: [unproven-shard]',
    '  environment: { name: unproven-results, action: prepare }',
    '  before_script:',
    ...scriptItems(ownInstall(facts).map((command) => `(${command})`)),
    '  script:',
    ...scriptItems([
      'git remote set-url origin "https://unproven:${UNPROVEN_PUSH_TOKEN:?is not set}@$CI_SERVER_FQDN/$CI_PROJECT_PATH.git"',
      `(${unproven(facts, 'check --artifact "$CI_PROJECT_DIR/unproven-shards" --also "html=$CI_PROJECT_DIR/unproven.html"')}) || test $? = 1`,
      `(${unproven(facts, 'push --artifact "$CI_PROJECT_DIR/unproven-shards"')})`,
    ]),
    '  artifacts: { paths: [unproven.html], when: always }',
  ];
}
