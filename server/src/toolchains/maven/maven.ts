import { folderOf, joinPath, leavesRoot, relativeTo } from '../../base/paths';
import type { Step } from '../../model/run';
import type { Package } from '../package';
import type { CiSetup, TestRequest, Toolchain } from '../toolchain';
import { elementsIn, parsePom, pluginsIn, pomFilesOf, pomsOf } from './pom';

export const maven: Toolchain = {
  name: 'Maven',
  family: 'java',
  manifests: ['pom.xml'],
  settings: /(?:^|\/)pom\.xml$/,
  takesIn: (outer, inner) => listedModules(outer, '').includes(relativeTo(outer.folder, inner.folder)),
  buildTree: {
    name: 'target',
    reports: [
      'site/jacoco',
      'site/jacoco-aggregate',
      'site/kover',
      'site/clover',
      'pit-reports',
      'surefire-reports',
      'failsafe-reports',
    ],
  },
  hasTests: hasJvmTests,
  testStep,
  inCi: (home) => javaInCi(home, 'maven'),
};

/** The build fetches its own dependencies. */
export function javaInCi({ folder }: Package, builder: string): CiSetup {
  const action = { uses: 'actions/setup-java@v4', with: '{ distribution: temurin, java-version: 21 }' };
  return { action, debian: ['default-jdk-headless', builder], commands: [], folder };
}

/**
 * The modules that a POM lists at any depth, including in profiles. Which of them Maven builds is known only after the
 * run.
 */
function listedModules(home: Package, folder: string): string[] {
  const pom = [parsePom(home.read(joinPath(folder, 'pom.xml')))];
  return [...elementsIn(pom, 'module'), ...elementsIn(pom, 'subproject')]
    .map(({ text }) => joinPath(folder, text.replace(/\/pom\.xml$/, '')))
    .flatMap((module) =>
      leavesRoot(module) || module.length <= folder.length ? module : [module, ...listedModules(home, module)],
    );
}

/** The project's wrapper, else the installed program, with the reason if there is neither. */
export function mavenOf(home: Package): { readonly words: string[]; readonly obstacle?: string } {
  const flags = ['-B', '--fail-at-end', ...home.argumentsFor('maven')];
  if (home.has('mvnw')) return { words: ['./mvnw', ...flags] };
  const obstacle = 'Maven is not on the PATH. Install it from https://maven.apache.org/install.';
  return { words: ['mvn', ...flags], obstacle: home.hasProgram('mvn') ? undefined : obstacle };
}

export function hasJvmTests({ files }: Package): boolean {
  return files.some((file) => /(?:^|\/)(?:src\/\w*[tT]est|tests?)\/.*\.(?:java|kt|groovy|scala)$/.test(file));
}

function testStep(home: Package, request: TestRequest): Step {
  const { words, obstacle } = mavenOf(home);
  const poms = pomsOf(home);
  const jacoco = 'org.jacoco:jacoco-maven-plugin';
  // A second agent in one JVM crashes it.
  const hasAgent = elementsIn(poms, 'goal', 'profiles').some(({ text }) => text === 'prepare-agent');
  const argLines = elementsIn(pluginsIn(poms, 'maven-surefire-plugin').slice(0, 1), 'argLine');
  const dropsAgent = request.coverage && !hasAgent && argLines.some(({ text }) => !/[@$]\{/.test(text));
  const isMeasured = request.coverage && !dropsAgent;
  // JaCoCo appends to its data file, so a fresh one keeps earlier runs out. All modules share it, so that one's tests
  // count for another's code.
  const data =
    elementsIn(poms, 'destFile').length > 0
      ? []
      : ['destFile', 'dataFile'].map((name) => `-Djacoco.${name}=${request.into}/scratch/jacoco.exec`);
  const tests = [...words, ...(isMeasured ? [...data, ...(hasAgent ? [] : [`${jacoco}:prepare-agent`])] : []), 'test'];
  const commands =
    isMeasured && home.members.length > 0
      ? [{ words: tests }, { words: [...words, ...data, `${jacoco}:report`], reportsOnly: true as const }]
      : [{ words: [...tests, ...(isMeasured ? [`${jacoco}:report`] : [])] }];
  const folders = ['target/surefire-reports', ...(isMeasured ? ['target/site/jacoco'] : [])];
  return home.step('Maven', request, {
    commands,
    obstacle,
    whyUnmeasured: dropsAgent
      ? "Surefire's <argLine> in pom.xml leaves out JaCoCo's agent. Start it with: @{argLine}"
      : undefined,
    // Unlike `argLine`, this property replaces no option of the project's.
    ...(isMeasured && { tracer: { of: 'jvm', property: 'maven.surefire.debug' } }),
    testsBegin: /T E S T S/,
    fixedReportFolders: pomFilesOf(home).flatMap((pom) => folders.map((folder) => joinPath(folderOf(pom), folder))),
  });
}
