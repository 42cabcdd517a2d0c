import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { NoVerdict } from '../../../server/src/runs/trials/no-verdict';
import { commandsFor } from '../../../server/src/runs/trials/test-commands';
import { toolchains } from '../../../server/src/toolchains/registry';
import { memoryFiles } from '../../support/memory-files';

/** Its packages have a manifest of its name. Their tests are run by a command that is named after both. */
const toolchain = (name: string, family: string, more = {}) => ({
  family,
  manifests: [name, `${name}.lock`],
  hasTests: () => true,
  testStep: ({ folder }, wishes) => ({ tool: `${name} ${folder || '.'}`, folder, ...wishes }),
  ...more,
});

/** These become the only toolchains until the test ends. */
function trialOf(files, { chains = [toolchain('js', 'javascript'), toolchain('go', 'go')], ...given } = {}) {
  const real = toolchains.splice(0, Infinity, ...chains);
  onTestFinished(() => void toolchains.splice(0, Infinity, ...real));
  return {
    project: { files: memoryFiles(files), root: { scope: given.scope ?? '', realPath: '/project' } },
    policy: { ownCommands: given.ownCommands ?? [], ignores: () => false },
    options: { command: given.command },
  };
}
const toolsFor = async (...given) => (await commandsFor(...given)).map((one) => one.stepFor('/out').tool);

describe("the user's command", () => {
  const ownCommands = [
    { folder: '', kind: 'tests', words: ['make', 'test'] },
    { folder: 'web', kind: 'tests', words: ['just', 'test'] },
    { folder: 'web/deep', kind: 'coverage', words: ['cover'] },
  ];

  test('runs in the opened folder when it is given', async () => {
    const trial = trialOf({ js: '' }, { command: ['check', 'all'], scope: 'api', ownCommands });
    const [command, ...others] = await commandsFor(trial, 'web/a.js');
    expect([command.tested, others]).toEqual([null, []]);
    expect(command.stepFor('/out')).toEqual({
      tool: 'check',
      folder: 'api',
      into: '/out',
      kinds: [],
      commands: [{ words: ['check', 'all'] }],
    });
  });

  test('has no name when it has no words', async () => {
    expect(await toolsFor(trialOf({}, { command: [] }), 'a.js')).toEqual(['']);
  });

  test('is otherwise the nearest one for tests in the settings', async () => {
    const [command] = await commandsFor(trialOf({ js: '' }, { ownCommands }), 'web/deep/a.js');
    expect(command.stepFor('/out')).toMatchObject({ folder: 'web', commands: [{ words: ['just', 'test'] }] });
  });
});

describe("a package's command", () => {
  test('is for a trial without coverage, with one step for each folder of reports', async () => {
    const [command] = await commandsFor(trialOf({ js: '' }), 'a.js');
    const step = { tool: 'js .', folder: '', coverage: false, trial: true };
    expect(command.tested.home.folder).toBe('');
    expect([command.stepFor('/a'), command.stepFor('/b')]).toEqual(['/a', '/b'].map((into) => ({ ...step, into })));
    expect(command.stepFor('/a')).toBe(command.stepFor('/a'));
    // Copies keep what they know of a command under its key.
    expect(JSON.parse(command.key)).toEqual({ ...step, into: 'OUT' });
  });

  test('names what is installed by its absolute path, since it runs in a copy', async () => {
    const testStep = (home) => {
      const exists = vi.spyOn(home.machine, 'exists').mockReturnValue(true);
      const tool = home.installed('runner');
      exists.mockRestore();
      return { tool };
    };
    const trial = trialOf({ js: '' }, { chains: [toolchain('js', 'javascript', { testStep })] });
    expect(await toolsFor(trial, 'a.js')).toEqual(['/project/runner']);
  });

  test('is sought once in a trial', async () => {
    const trial = trialOf({ js: '', 'web/js': '' });
    const named = vi.spyOn(trial.project.files, 'named');
    const first = await commandsFor(trial, 'a.js');
    named.mockClear();
    expect((await commandsFor(trial, 'b.js'))[0]).toBe(first[0]);
    expect(named).not.toHaveBeenCalled();
  });

  test('is missing when its toolchain has none for a trial', async () => {
    const testStep = (_home, { trial }) => (trial ? null : { tool: 'js' });
    const trial = trialOf({ js: '' }, { chains: [toolchain('js', 'javascript', { testStep })] });
    await expect(commandsFor(trial, 'a.js')).rejects.toStrictEqual(
      new NoVerdict(
        'Unproven found no tests for a.js that it knows how to run. Name a command under [run] in unproven.toml, or give one after `--`.',
      ),
    );
  });
});

describe('the packages of a file', () => {
  test.each([
    ['a.js', ['js', 'go', 'web/js'], ['js .']],
    ['data.json', ['js', 'go', 'web/js'], ['js .', 'go .']],
    ['data.json', ['api/go', 'web/js'], ['js web', 'go api']],
    ['api/a.py', ['api/js', 'web/js'], ['js api']],
    ['lib/a.js', ['go', 'api/js', 'web/js'], ['js api', 'js web']],
    ['examples/one/a.js', ['go', 'web/js', 'examples/one/js', 'examples/two/js'], ['js examples/one']],
    ['web/a.js', ['web/js', 'examples/one/js'], ['js web']],
  ])('%s, among %j, are %j', async (file, manifests, tools) => {
    const trial = trialOf(Object.fromEntries(manifests.map((name) => [name, ''])));
    expect(await toolsFor(trial, file, false)).toEqual(tools);
  });
});

describe('the dependents of a package', () => {
  test.each([
    ['module example.test/core', 'require example.test/core v1', true],
    ['// A note.\nmodule   core', 'core', true],
    ['name="core"', 'uses = ["core"]', true],
    ["[package]\nname  =  'core'", 'core', true],
    ['{"name":"@shop/core"}', '{"@shop/core":"*"}', true],
    ['{ "name"  :  "core" }', 'core', true],
    ['name = "core"', 'core-extras', false],
    ['# module core', 'core', false],
    ['nickname = "core"', 'core', false],
    ['', 'path = "../lib"', true],
    ['', 'path = "vendor/lib"', false],
    ['', 'path = "../glib"', false],
  ])('with the manifest %j include one with %j: %s', async (used, user, depends) => {
    const tools = await toolsFor(trialOf({ 'lib/js': used, 'app/js': user }), 'lib/a.js');
    expect(tools).toEqual(depends ? ['js lib', 'js app'] : ['js lib']);
  });

  test('are found in any of their manifests', async () => {
    const trial = trialOf({ 'lib/js': 'name = "core"', 'app/js': 'other', 'app/js.lock': 'core' });
    expect(await toolsFor(trial, 'lib/a.js')).toEqual(['js lib', 'js app']);
  });

  test('include their own dependents, and none of another toolchain', async () => {
    const trial = trialOf({ 'lib/js': '', 'mid/js': '../lib', 'app/js': '../mid', 'api/go': '../lib' });
    expect(await toolsFor(trial, 'lib/a.js')).toEqual(['js lib', 'js mid', 'js app']);
    expect(await toolsFor(trial, 'lib/a.js', false)).toEqual(['js lib']);
  });

  test('include an enclosing package with tests', async () => {
    expect(await toolsFor(trialOf({ js: '', 'lib/js': '' }), 'lib/a.js')).toEqual(['js lib', 'js .']);
  });

  test.each([
    ['has no tests of its own', ({ folder }) => folder !== '', 'lib/a.js', ['lib test']],
    ['cannot tell whether it has tests', undefined, 'a.js', ['top test']],
  ])('do not include the top of a workspace that %s', async (_, hasTests, file, tools) => {
    const testStep = ({ folder }) => ({ tool: `${folder || 'top'} test`, observation: { of: ['node'] } });
    const chains = [toolchain('js', 'javascript', { hasTests, testStep })];
    expect(await toolsFor(trialOf({ js: 'core', 'lib/js': 'name = "core"' }, { chains }), file)).toEqual(tools);
  });
});
