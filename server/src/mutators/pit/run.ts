import { groupBy } from '../../base/collections';
import { applyEdits } from '../../base/edit';
import { ancestorsOf, baseName, folderOf, joinPath } from '../../base/paths';
import { lastPart } from '../../base/words';
import { captures } from '../../languages/titles';
import type { Step } from '../../model/run';
import { buildFilesOf, gradleOf } from '../../toolchains/gradle/gradle';
import { mavenOf } from '../../toolchains/maven/maven';
import { elementsIn, parsePom, pluginsIn, pomFilesOf, pomsOf } from '../../toolchains/maven/pom';
import type { Package } from '../../toolchains/package';
import { mutationKinds, type MutationRunner, type Narrowing, narrowRun, type Target } from '../run';

export const runPit: MutationRunner = {
  toolchains: ['Maven', 'Gradle'],
  mutates: /\.(?:java|kt)$/,
  takesFunctions: true,
  standingIn: (home) => (pomsName(home, 'pitest') || isInGradle(home) ? 'used' : null),
  steps(home, narrowing, place) {
    const stepOf = place.toolchain === 'Maven' ? mavenStep : gradleStep;
    if (narrowing === null) return [stepOf(home, null, place.nextFolder())];
    // Each module writes a report of its own.
    const byModule = groupBy(narrowing.targets, ({ file }) => moduleOf(file, home));
    return [...byModule].map(([module, targets]) => {
      const narrow = {
        pathsFrom: joinPath(home.folder, module),
        ...narrowRun(home, { ...narrowing, targets }, /No mutations found/),
      };
      return { ...stepOf(home, { module, targets }, place.nextFolder()), narrow };
    });
  },
};

type ModuleTargets = Pick<Narrowing, 'targets'> & { readonly module: string };

const buildFileNames = ['pom.xml', 'build.gradle', 'build.gradle.kts'];

/** The nearest folder above a file that has a build file. The empty one stands for the whole build. */
function moduleOf(file: string, home: Package): string {
  const hasBuildFile = (folder: string): boolean => buildFileNames.some((name) => home.has(joinPath(folder, name)));
  return ancestorsOf(folderOf(file)).find(hasBuildFile) ?? '';
}

const common = {
  tool: 'PIT',
  kinds: mutationKinds,
  // Any failed build ends with 1. It is harmless where PIT's own thresholds were missed, and no module was left untested.
  isHarmless: (_: number, lines: readonly string[]) => {
    const failures = lines.filter((line) => /^\[ERROR\] Failed to execute goal|^Execution failed for task/.test(line));
    return (
      lines.some((line) => /is below threshold/.test(line)) &&
      failures.every((line) => /is below threshold|:pitest'/.test(line)) &&
      !lines.some((line) => /\.{2} SKIPPED$/.test(line))
    );
  },
  testsFailed: /tests? did not pass without mutation/,
};

const mavenPlugin = `<plugin>
  <groupId>org.pitest</groupId>
  <artifactId>pitest-maven</artifactId>
  <version>1.25.9</version>
  <dependencies>
    <dependency>
      <groupId>org.pitest</groupId>
      <artifactId>pitest-junit5-plugin</artifactId>
      <version>1.2.3</version>
    </dependency>
  </dependencies>
</plugin>`;

function mavenStep(home: Package, part: ModuleTargets | null, into: string): Step {
  const { words, obstacle } = mavenOf(home);
  const poms = pomFilesOf(home);
  const fixed = poms.filter((pom) => part !== null && unfixedPom(home.read(pom)) !== home.read(pom));
  const written = joinPath(part?.module ?? '', 'target/unproven');
  const inCopy: Step['inCopy'] = {
    texts: Object.fromEntries(fixed.map((pom) => [pom, unfixedPom(home.read(pom))])),
    without: written,
    keep(read): Record<string, string> {
      const report = read(`${written}/mutations.xml`);
      return report === null ? {} : { 'mutations.xml': report };
    },
  };
  const pit = ['org.pitest:pitest-maven:mutationCoverage', '-DoutputFormats=XML', '-DfailWhenNoMutations=false'];
  const reportFolder = fixed.length === 0 ? into : home.absolute(written);
  const narrowed = part === null ? [] : mavenNarrowing(home, part, reportFolder);
  return {
    ...common,
    folder: home.folder,
    into,
    fixedReportFolders: part === null ? poms.map((pom) => joinPath(folderOf(pom), 'target/pit-reports')) : [],
    commands: [{ words: [...words, 'test-compile', ...pit, ...narrowed] }],
    obstacle: obstacle ?? pomObstacle(home, part !== null),
    ...(fixed.length > 0 && { inCopy }),
  };
}

/** The module is built with the modules that it needs. */
function mavenNarrowing(home: Package, { module, targets }: ModuleTargets, reportFolder: string): string[] {
  const excluded = unwantedMethods(targets);
  return [
    ...(module === '' ? [] : ['--projects', module, '--also-make']),
    `-DtargetClasses=${classPatterns(targets, home).join()}`,
    ...(excluded.length === 0 ? [] : [`-DexcludedMethods=${excluded.join()}`]),
    // PIT looks for tests among the target classes unless it is told where they are.
    '-DtargetTests=*',
    `-DreportsDirectory=${reportFolder}`,
  ];
}

/**
 * The POM without the PIT settings that a narrow run must override. The command line cannot override a POM, so such a
 * run uses this text in the kept copy.
 */
function unfixedPom(pom: string): string {
  const plugins = pluginsIn([parsePom(pom)], 'pitest-maven');
  const cuts = fixedSettings.flatMap((name) => elementsIn(plugins, name)).sort((a, b) => a.start - b.start);
  return applyEdits(
    pom,
    cuts.map(({ start, end }) => ({ start, end, text: '' })),
  );
}

const fixedSettings = [
  'targetClasses',
  'reportsDirectory',
  'outputFormats',
  'timestampedReports',
  'withHistory',
  'historyInputFile',
  'historyOutputFile',
];

/** Whether the name of any plug-in or dependency holds this text. */
function pomsName(home: Package, artifact: string): boolean {
  return elementsIn(pomsOf(home), 'artifactId').some(({ text }) => text.includes(artifact));
}

function pomObstacle(home: Package, isNarrow: boolean): string | undefined {
  if (usesJupiter(home) && !pomsName(home, 'pitest-junit5-plugin'))
    return `PIT needs its JUnit 5 plug-in. Add this under <build><plugins> in pom.xml:\n${mavenPlugin}`;
  const lists = elementsIn(pluginsIn(pomsOf(home), 'pitest-maven'), 'outputFormats');
  const hasXml = lists.flatMap((list) => [list, ...list.children]).some(({ text }) => text.includes('XML'));
  if (isNarrow || lists.length === 0 || hasXml) return undefined;
  return 'PIT is set to write no XML. Add this to its <outputFormats> in pom.xml:\n<param>XML</param>';
}

function gradleStep(home: Package, part: ModuleTargets | null, into: string): Step {
  const { words, obstacle } = gradleOf(home);
  const statements = gradleStatements(home, part, into);
  const script = `${into}/mutation.gradle`;
  const text = `allprojects { project ->
  project.afterEvaluate {
    def pit = project.extensions.findByName('pitest')
    if (pit == null) return
    def task = project.tasks.getByName('pitest')
    ${statements.join('\n    ')}
  }
}
`;
  const junit = usesJupiter(home) ? '\npitest { junit5PluginVersion.set("1.2.3") }' : '';
  const plugin = `PIT's Gradle plug-in is not applied. Add this to the build file:\nplugins { id("info.solidsoft.pitest") version "1.19.0" }${junit}`;
  return {
    ...common,
    folder: home.folder,
    commands: [{ words: [...words, '--init-script', script, 'pitest'] }],
    into,
    fixedReportFolders:
      part === null ? buildFilesOf(home).map((file) => joinPath(folderOf(file), 'build/reports/pitest')) : [],
    inputs: { [script]: text },
    obstacle: obstacle ?? (isInGradle(home) ? undefined : plugin),
  };
}

/** Gradle's plug-in has no command line, so these are statements for an init script, in which `pit` is its extension. */
function gradleStatements(home: Package, part: ModuleTargets | null, into: string): string[] {
  const reporting = [`pit.outputFormats.set(['XML'])`, 'pit.failWhenNoMutations.set(false)'];
  const alwaysRun = 'task.outputs.upToDateWhen { false }';
  if (part === null) return [...reporting, alwaysRun];
  const quoted = (text: string): string => `'${text.replace(/[\\']/g, '\\$&')}'`;
  const list = (names: readonly string[]): string => `[${names.map(quoted).join(', ')}]`;
  return [
    ...reporting,
    `pit.targetClasses.set(${list(classPatterns(part.targets, home))})`,
    `pit.excludedMethods.set(pit.excludedMethods.getOrElse([] as Set) + ${list(unwantedMethods(part.targets))})`,
    `pit.reportDir.set(new File(${quoted(into)}))`,
    alwaysRun,
    `pit.targetTests.set(['*'])`,
    `task.enabled = project.projectDir.canonicalFile == new File(${quoted(home.absolute(part.module))}).canonicalFile`,
  ];
}

function isInGradle(home: Package): boolean {
  const shared = home.files.filter((file) => /^(?:buildSrc|build-logic|gradle)\/.*\.(?:gradle|kts|toml)$/.test(file));
  return [...buildFilesOf(home), ...shared].some((file) => home.read(file).includes('pitest'));
}

function usesJupiter(home: Package): boolean {
  return home.files.some(
    (file) => /[tT]est.*\.(?:java|kt)$/.test(file) && home.read(file).includes('org.junit.jupiter'),
  );
}

/** The classes that each file declares at its top level, and those nested in them. */
function classPatterns(targets: readonly Target[], home: Package): string[] {
  const classes = targets.flatMap(({ file }) => {
    const text = home.read(file);
    const prefix = /^package +([\w.]+)/m.exec(text)?.[1]?.concat('.') ?? '';
    const stem = baseName(file).replace(/\.\w+$/, '');
    const declared = captures(text, /^(?:[a-z-]+ )*(?:class|interface|enum|record|object) (\w+)/gm);
    return [stem, ...(file.endsWith('.kt') ? [`${stem}Kt`] : []), ...declared].map((name) => `${prefix}${name}`);
  });
  // Compilers renumber anonymous classes, so nested classes are matched by a wildcard.
  return [...new Set(classes)].flatMap((name) => [name, `${name}$*`]);
}

/** PIT cannot be told which methods to mutate, only which to leave, and by name alone. */
function unwantedMethods(targets: readonly Target[]): string[] {
  const functions = targets.flatMap((target) => target.functions);
  const wanted = new Set(functions.filter(({ isWanted }) => isWanted).map(({ name }) => lastPart(name)));
  return [...new Set(functions.map(({ name }) => lastPart(name)))].filter((name) => !wanted.has(name));
}
