import { describe, expect, test } from 'vitest';
import { pitRetester } from '../../../server/src/mutators/pit/retest';
import type { SitedMutant } from '../../../server/src/mutators/tool';
import { codebase, fixtureText, mutantsIn, retestWith, type StandIn } from './stand-in-host';

const file = 'src/main/java/com/example/tolls/Toll.java';
const [tollTest, otherTest] = ['src/test/java/com/example/tolls/TollTest.java', 'src/test/java/OtherTest.java'];
const source = fixtureText(`java-tolls/${file}`);
const reportPath = 'target/pit-reports/mutations.xml';
const report = fixtureText(`java-tolls/${reportPath}`);
const mutants = await mutantsIn('mutations.xml', report, file, source);
const project = { 'pom.xml': '', [file]: source, [tollTest]: '', [otherTest]: '' };

/** The first two are the boundaries of `axles > 2 && tonnes > 7`, which only their instructions tell apart. */
const [twins, killed] = [mutants.slice(0, 2), mutants[2]];
const rows = report.split('\n').filter((line) => line.startsWith('<mutation '));
const reportOf = (...some: string[]) => `<mutations>\n${some.join('\n')}\n</mutations>\n`;
const asKilled = (row: string) => row.replace('SURVIVED', 'KILLED');
const movedTo = (path: string, some = twins) => some.map((one) => ({ ...one, file: path }));

function writing(text: string, path = reportPath): StandIn['answer'] {
  return ({ cwd }, host) => {
    host.writeText(`${cwd}/${path}`, text);
    return {};
  };
}

function retest(targets: SitedMutant[], { folder = '', known = targets, ...standIn } = {}) {
  const usual = { files: project, installed: ['mvn', 'gradle'], answer: writing(report) };
  return retestWith(pitRetester, { folder, targets, mutants: known }, { ...usual, ...standIn });
}

describe('verdicts', () => {
  test("every mutant of the class gets the new report's verdict, whatever the old one said", async () => {
    const known = mutants.map((one) => ({ ...one, status: 'killed' as const }));
    const { statuses } = await retest([known[0]], { known });
    expect(statuses).toEqual(mutants.map(({ status }) => status));
    expect(new Set(statuses)).toEqual(new Set(['survived', 'killed', 'uncovered']));
  });

  const renumbered = [asKilled(rows[1]).replace('<index>8', '<index>12'), rows[0].replace('<index>5', '<index>9')];
  test.for([
    ['renumbered twins are paired by their order', reportOf(...renumbered), ['survived', 'killed']],
    ["a twin that is missing does not get the other's kill", reportOf(asKilled(rows[1])), [undefined, 'killed']],
    ['a kill of another kind on the line is not theirs', reportOf(rows[4], rows[5]), [undefined, undefined]],
    [
      'a kill on another line is not theirs',
      reportOf(asKilled(rows[0]).replace('r>5<', 'r>6<')),
      [undefined, undefined],
    ],
    ['a kill in another file is not theirs', report.replaceAll('Toll.java', 'oll.java'), [undefined, undefined]],
    ['a crash of the run is no kill', report.replace('SURVIVED', 'RUN_ERROR'), ['invalid', 'survived']],
  ] as const)('%s', async ([, written, expected]) => {
    expect((await retest(twins, { answer: writing(written) })).statuses).toEqual(expected);
  });

  test.for(['Toll', 'tolls.Toll'])('the kills of the namesake %s are not taken for its own', async (name) => {
    const namesake = rows.slice(0, 2).map((row) => asKilled(row).replace('com.example.tolls.Toll', name));
    const { statuses } = await retest(twins, { answer: writing(reportOf(...namesake, ...rows)) });
    expect(statuses).toEqual(['survived', 'survived']);
  });

  test("a Kotlin file is found outside its package's folder", async () => {
    const flat = 'src/main/kotlin/Toll.kt';
    const answer = writing(report.replaceAll('Toll.java', 'Toll.kt'));
    const { statuses } = await retest(movedTo(flat, [killed]), { files: { ...project, [flat]: source }, answer });
    expect(statuses).toEqual(['killed']);
  });

  test.for([
    ['the class that killed', report, [tollTest]],
    [
      'every test, when one killer has no file',
      report.replaceAll(/TollTest(?=.*used)/g, 'Made'),
      [tollTest, otherTest],
    ],
    [
      'every test, when no killer is named',
      report.replaceAll(/<killingTest>.*<\/killingTest>/g, ''),
      [tollTest, otherTest],
    ],
  ] as const)('a kill rests on %s', async ([, written, expected]) => {
    expect((await retest([killed], { answer: writing(written) })).testFiles).toEqual(expected);
  });
});

describe('no verdict', () => {
  const noReport = 'PIT wrote no report. The code must build and the tests pass without a mutant.';

  test('without Maven', async () => {
    await expect(retest(twins, { installed: [] })).rejects.toThrow(
      '`mvn` is not on the PATH, and the project has no wrapper.',
    );
  });

  test.for([reportPath, 'custom/mutations.xml'])('from an old report at %s', async (path) => {
    const standIn = { files: { ...project, [path]: report }, answer: () => ({}) };
    await expect(retest([killed], standIn)).rejects.toThrow(noReport);
  });

  test.for(['<mutations>\n<mutation detected=', reportOf()])('from the report %j', async (written) => {
    await expect(retest([killed], { answer: writing(written) })).rejects.toThrow(noReport);
  });

  // PIT 1.25.9 printed the line with the first name. The other names are made by hand.
  const jupiter = '[engine:junit-jupiter]/[class:com.example.tolls.TollTest]';
  test.for([
    [`${jupiter}/[method:lorry()]`, 'TollTest.lorry'],
    [`${jupiter}/[test-template:axles(int)]/[test-template-invocation:#1]`, 'TollTest.axles'],
    ['lorry(com.example.tolls.TollTest)', 'TollTest.lorry'],
    [jupiter, 'TollTest'],
  ])('when %s fails without a mutant', async ([name, shown]) => {
    const line = `11:54:07 AM PIT >> SEVERE : Description [testClass=com.example.tolls.TollTest, name=${name}] did not pass without mutation.`;
    const answer = () => ({ exitCode: 1, stdout: ['[INFO] BUILD FAILURE'], stderr: [line] });
    await expect(retest(twins, { answer })).rejects.toMatchObject({
      message: `The test ${shown} fails on the code as it is. Tests must pass without a mutant.`,
      failedTests: [shown],
      log: ['[INFO] BUILD FAILURE', line],
    });
  });
});

describe('the build', () => {
  const goals = 'test-compile org.pitest:pitest-maven:mutationCoverage -DoutputFormats=XML'.split(' ');
  const classes = ['-DtargetClasses=com.example.tolls.Toll,com.example.tolls.Toll$*', '-DtargetTests=*'];
  const maven = [...goals, ...classes];
  const inModule = (builds: Record<string, string>, answer = writing(report, `core/${reportPath}`)) =>
    retest(movedTo(`jvm/core/${file}`, [killed]), {
      folder: 'jvm/core',
      files: { ...builds, [`jvm/core/${file}`]: source },
      answer,
    });
  const reactor = { 'jvm/pom.xml': '<module>core</module>', 'jvm/core/pom.xml': '' };

  test.for([
    [{}, 'mvn'],
    [{ mvnw: '' }, '/scratch/project/mvnw'],
  ] as const)('with %j, %s runs once in a copy, on the classes and without history', async ([more, program]) => {
    expect((await retest(mutants, { files: { ...project, ...more } })).commands).toEqual([
      { program, args: ['-B', ...maven, '-DwithHistory=false'], cwd: '/scratch/project', env: {} },
    ]);
  });

  test("the copy lacks Maven's output, but has a package that is named like it", async () => {
    const paths = ['target/classes/Toll.class', 'src/main/java/target/Aim.java'];
    let copied: boolean[] = [];
    await retest(twins, {
      files: { ...project, [paths[0]]: '', [paths[1]]: '' },
      answer(command, host) {
        copied = paths.map((path) => host.exists(`${command.cwd}/${path}`));
        return writing(report)(command, host);
      },
    });
    expect(copied).toEqual([false, true]);
  });

  test('a Maven module is built from the top, with the modules that it needs', async () => {
    const { commands, statuses } = await inModule(reactor);
    const module = ['-DfailWhenNoMutations=false', '--projects', 'core', '--also-make'];
    expect(commands[0].args).toEqual(['-B', ...goals, ...module, ...classes, '-DwithHistory=false']);
    expect(statuses).toEqual(['killed']);
  });

  test("another module's report does not count", async () => {
    await expect(inModule(reactor, writing(report, `util/${reportPath}`))).rejects.toThrow('PIT wrote no report.');
  });

  test("Gradle is told the classes in an init script, and keeps the project's choice of tests", async () => {
    let script = '';
    const builds = { 'jvm/settings.gradle.kts': '', 'jvm/core/build.gradle.kts': '' };
    const { commands, statuses } = await inModule(builds, (command, host) => {
      script = host.readText(`${host.scratch}/retest.gradle`);
      return writing(report, 'core/build/reports/pitest/mutations.xml')(command, host);
    });
    expect([commands[0].program, ...commands[0].args].join(' ')).toBe(
      'gradle --no-daemon --console=plain --init-script /scratch/retest.gradle --project-dir core pitest',
    );
    expect(script).toContain(".targetClasses.set(['com.example.tolls.Toll', 'com.example.tolls.Toll$*'])");
    expect(script).toContain(".outputFormats.set(['XML'])");
    expect(script.match(/.*targetTests.*/g)).toEqual([
      expect.stringMatching(/if \(!\w+\.targetTests\.getOrNull\(\)\)/),
    ]);
    expect(statuses).toEqual(['killed']);
  });

  test.for([
    [{ 'pom.xml': '', 'core/pom.xml': '' }, 'core'],
    [{ 'build.gradle': '' }, ''],
    [{}, 'reported'],
  ] as const)('among %j, a class in core/ is built in %j', ([files, folder]) => {
    const target = { ...killed, file: `core/${file}`, toolFolder: 'reported' };
    expect(pitRetester.folderOf(target, codebase(files))).toBe(folder);
  });

  const commandFor = (target: SitedMutant, files: Record<string, string> = project) =>
    pitRetester.command({ folder: '', targets: [target], mutants: [] }, codebase(files));

  test('the command to type leaves the full report alone', () => {
    expect(commandFor(killed)).toEqual(['mvn', ...maven, '-DreportsDirectory=target/pit-reports/retest']);
    expect(commandFor(killed, { 'build.gradle': '' })).toEqual(['gradle', 'pitest']);
  });

  test.for([
    'a.Toll.cents(Ljava/lang/String;)I',
    'a.Toll.<init>()V',
    'a.Toll$Pass$1.use()I',
    'a.Toll.lambda$cents$0(I)Z',
    'a.Toll$Pass.lambda$use$0(I)Z',
    'a.Toll.cents$default(IILjava/lang/Object;)I',
  ])('a mutant in %s asks for a.Toll and its nested classes', (method) => {
    expect(commandFor({ ...killed, name: `${method}:5:MathMutator` })).toContain('-DtargetClasses=a.Toll,a.Toll$*');
  });
});
