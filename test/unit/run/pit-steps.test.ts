import { describe, expect, test } from 'vitest';
import { runPit } from '../../../server/src/mutators/pit/run';
import { madePackage, narrowedTo, placeFor } from './made-package';

const fee = 'core/src/main/java/a/Fee.java';
const functions = ['Fee.cap', 'Fee.tax'].map((name, at) => ({ name, first: at, last: at, isWanted: at === 0 }));
const narrowing = narrowedTo({ file: fee, functions });
const sources = { [fee]: 'package a;' };

describe('Maven', () => {
  const start =
    'mvn -B --fail-at-end test-compile org.pitest:pitest-maven:mutationCoverage -DoutputFormats=XML -DfailWhenNoMutations=false';

  test('a whole run leaves the classes to the POM', () => {
    const [step] = runPit.steps(madePackage({ 'pom.xml': '' }), null, placeFor('Maven'));
    expect([step.commands[0].words.join(' '), step.narrow]).toEqual([start, undefined]);
  });

  test('a narrow run has a step and a report for each module, with every class that a file declares', () => {
    const tax = 'src/main/kotlin/Tax.kt';
    const kotlin = 'package b\ndata class Rate(val a: Int) {\n  class Inner\n}\n';
    const home = madePackage({ ...sources, 'pom.xml': '', 'core/pom.xml': '', [tax]: kotlin });
    const steps = runPit.steps(home, narrowedTo({ file: fee, functions }, { file: tax }), placeFor('Maven'));
    expect(steps.map(({ commands }) => commands[0].words.join(' '))).toEqual([
      `${start} --projects core --also-make -DtargetClasses=a.Fee,a.Fee$* -DexcludedMethods=tax -DtargetTests=* -DreportsDirectory=/out/1`,
      `${start} -DtargetClasses=b.Tax,b.Tax$*,b.TaxKt,b.TaxKt$*,b.Rate,b.Rate$* -DtargetTests=* -DreportsDirectory=/out/2`,
    ]);
    expect(steps.map(({ narrow }) => narrow)).toMatchObject([{ pathsFrom: 'pkg/core' }, { pathsFrom: 'pkg' }]);
  });

  const noXml = 'PIT is set to write no XML. Add this to its <outputFormats> in pom.xml:\n<param>XML</param>';
  test.for([
    ['<outputFormats><param>HTML</param></outputFormats>', noXml, true],
    ['<targetClasses><param>a.*</param></targetClasses>', undefined, true],
    ['<reportsDirectory>pit</reportsDirectory>', undefined, true],
    ['</plugin><plugin><reportsDirectory>other</reportsDirectory>', undefined, false],
  ] as const)(
    'with %s in the POM, what stops a whole run, and whether a narrow one runs in the copy',
    ([settings, obstacle, isInCopy]) => {
      const pom = (inside: string) => `<plugin><artifactId>pitest-maven</artifactId>${inside}</plugin>`;
      const [whole, narrow] = [null, narrowing].map(
        (part) => runPit.steps(madePackage({ 'pom.xml': pom(settings) }), part, placeFor('Maven'))[0],
      );
      expect([whole.obstacle, narrow.obstacle, narrow.inCopy?.texts]).toEqual([
        obstacle,
        undefined,
        isInCopy ? { 'pom.xml': pom('') } : undefined,
      ]);
      expect(narrow.inCopy?.keep((file) => file)).toEqual(
        isInCopy ? { 'mutations.xml': 'target/unproven/mutations.xml' } : undefined,
      );
    },
  );
});
describe('Gradle', () => {
  const applied = { 'build.gradle': "plugins { id 'info.solidsoft.pitest' }" };
  const always = [
    "pit.outputFormats.set(['XML'])",
    'pit.failWhenNoMutations.set(false)',
    'task.outputs.upToDateWhen { false }',
  ];
  const settingsOf = (script: string) => script.match(/(?<=^ +)(?:pit|task)\..*/gm).toSorted();

  test('a whole run is made to write XML afresh', () => {
    const [{ commands, inputs }] = runPit.steps(madePackage({ ...applied, gradlew: '' }), null, placeFor('Gradle'));
    const script = '/out/1/mutation.gradle';
    expect(commands.map(({ words }) => words.join(' '))).toEqual([
      `./gradlew --no-daemon --console=plain --continue --init-script ${script} pitest`,
    ]);
    expect(settingsOf(inputs[script])).toEqual(always.toSorted());
  });

  test("a narrow run mutates in one module, whose path is quoted, and keeps the project's excluded methods", () => {
    const file = `it's/${fee}`;
    const home = madePackage({ ...applied, "it's/core/build.gradle.kts": '', [file]: sources[fee] });
    const [{ inputs }] = runPit.steps(home, narrowedTo({ file, functions }), placeFor('Gradle'));
    const narrowed = [
      "pit.targetTests.set(['*'])",
      "pit.targetClasses.set(['a.Fee', 'a.Fee$*'])",
      "pit.excludedMethods.set(pit.excludedMethods.getOrElse([] as Set) + ['tax'])",
      "pit.reportDir.set(new File('/out/1'))",
      String.raw`task.enabled = project.projectDir.canonicalFile == new File('/p/pkg/it\'s/core').canonicalFile`,
    ];
    expect(settingsOf(inputs['/out/1/mutation.gradle'])).toEqual([...always, ...narrowed].toSorted());
  });

  const paste = `PIT's Gradle plug-in is not applied. Add this to the build file:\nplugins { id("info.solidsoft.pitest") version "1.19.0" }`;
  test.for([
    [applied, [], undefined],
    [{ 'gradle/libs.versions.toml': 'pitest = "1.19.0"' }, [], undefined],
    [{ 'notes.toml': 'pitest' }, [], paste],
    [
      { 'FeeTest.java': 'import org.junit.jupiter.api.Test;' },
      [],
      `${paste}\npitest { junit5PluginVersion.set("1.2.3") }`,
    ],
    [{}, ['gradle'], 'Gradle is not on the PATH. Install it from https://gradle.org/install.'],
  ] as const)('what stops a run with %j and without %j', ([files, without, obstacle]) => {
    expect(
      runPit.steps(madePackage({ 'build.gradle': '', ...files }, without), null, placeFor('Gradle'))[0].obstacle,
    ).toBe(obstacle);
  });
});
