// The step of action.yml. It turns the action's inputs into `unproven prove`, or into `unproven run` and one `unproven check`.
import { spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from './lib/dependencies.mjs';

const input = (name) => process.env[`INPUT_${name.toUpperCase()}`]?.trim() ?? '';
const flag = (name, value = input(name)) => (value === '' ? [] : [`--${name}=${value}`]);
const also = (format, file = '') => flag('also', file && `${format}=${file}`);
const unproven = (...args) =>
  spawnSync(process.execPath, [join(repository, 'dist', 'cli.js'), ...args], { stdio: 'inherit' }).status ?? 2;

const status = step();
if ((input('out') === '' || input('run') === '') && process.env.GITHUB_OUTPUT)
  appendFileSync(process.env.GITHUB_OUTPUT, `outcome=${['holds', 'fails'][status] ?? 'cannot-judge'}\n`);
process.exitCode = status;

function step() {
  const kinds = input('run')
    .split(/[\s,]+/)
    .filter(Boolean);
  const unclear = ['strict', 'prove'].find((name) => !['true', 'false', ''].includes(input(name).toLowerCase()));
  if (unclear !== undefined) return refuse(`\`${unclear}\` must be true or false.`);
  const outputs = [
    '--format=github',
    ...also('markdown', process.env.GITHUB_STEP_SUMMARY),
    ...also('sarif', input('sarif')),
  ];
  if (input('prove').toLowerCase() === 'true') {
    const other = ['run', 'artifact', 'strict'].find((name) => !/^(?:false)?$/i.test(input(name)));
    if (other !== undefined)
      return refuse(`\`prove\` runs the tests and judges its own run, so it takes no \`${other}\`.`);
    return unproven('prove', ...outputs, ...['changed', 'job', 'require', 'out'].flatMap((name) => flag(name)));
  }
  if (input('out') !== '' && kinds.length === 0) return refuse('`out` needs `run`, such as "tests coverage".');
  const unused = ['require', 'strict', 'artifact', 'sarif'].find((name) => !/^(?:false)?$/i.test(input(name)));
  if (input('out') !== '' && unused !== undefined)
    return refuse(`With \`out\` this step judges nothing. Move \`${unused}\` to the step that does.`);
  const changed = kinds.includes('mutation') ? flag('changed') : [];
  const ran = kinds.length === 0 ? 0 : unproven('run', ...kinds, ...changed, ...flag('job'), ...flag('out'));
  // After a failed test the gate still judges, so that the summary names it.
  if (ran === 2 || input('out') !== '') return ran;
  const judged = unproven(
    'check',
    ...outputs,
    ...input('artifact')
      .split(/\r?\n/)
      .flatMap((line) => flag('artifact', line.trim())),
    ...['changed', 'job', 'require'].flatMap((name) => flag(name)),
    ...(input('strict').toLowerCase() === 'true' ? ['--strict'] : []),
  );
  return Math.max(ran, judged);
}

function refuse(message) {
  console.log(`::error title=Unproven cannot judge::${message}`);
  return 2;
}
