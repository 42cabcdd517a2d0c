import { folderOf, joinPath } from '../base/paths';
import type { Step } from '../model/run';
import type { Package } from './package';
import type { TestRequest, Toolchain } from './toolchain';

export const maven: Toolchain = {
  name: 'Maven',
  family: 'java',
  manifests: ['pom.xml'],
  takesIn: (outer) => outer.read('pom.xml').includes('<module'),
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
  testStep,
};

/** The project's wrapper, else the installed program, with the reason if there is neither. */
export function mavenOf(home: Package): { readonly words: string[]; readonly obstacle?: string } {
  if (home.has('mvnw')) return { words: ['./mvnw', '-B'] };
  const obstacle = 'Maven is not on the PATH. Install it from https://maven.apache.org/install.';
  return { words: ['mvn', '-B'], obstacle: home.hasProgram('mvn') ? undefined : obstacle };
}

export function pomsOf(home: Package): string[] {
  return home.files.filter((file) => /(?:^|\/)pom\.xml$/.test(file));
}

/** Every POM of the build as one text, without comments. */
export function pomText(home: Package): string {
  return pomsOf(home)
    .map((file) => home.read(file).replace(/<!--[^]*?-->/g, ''))
    .join('\n');
}

export function hasJvmTests(home: Package): boolean {
  return home.files.some((file) => /(?:^|\/)(?:src\/\w*[tT]est|tests?)\/.*\.(?:java|kt|groovy|scala)$/.test(file));
}

function testStep(home: Package, request: TestRequest): Step | null {
  if (!hasJvmTests(home)) return null;
  const { words, obstacle } = mavenOf(home);
  const poms = pomText(home);
  const jacoco = 'org.jacoco:jacoco-maven-plugin';
  // A second agent in one JVM crashes it.
  const hasAgent = /<goal>prepare-agent</.test(poms.replace(/<profiles>[^]*?<\/profiles>/g, ''));
  const goals = request.coverage
    ? [...(hasAgent ? [] : [`${jacoco}:prepare-agent`]), 'test', `${jacoco}:report`]
    : ['test'];
  const surefire = /maven-surefire-plugin<[^]*?<\/plugin>/.exec(poms)?.[0] ?? '';
  const dropsAgent = request.coverage && !hasAgent && /<argLine>(?![^<]*[@$]\{)/.test(surefire);
  const remedy = "Surefire's <argLine> in pom.xml leaves out JaCoCo's agent. Start it with: @{argLine}";
  return home.step('Maven', request, {
    // The other modules and the coverage report are wanted after a failed test too.
    commands: [{ words: [...words, '-Dmaven.test.failure.ignore=true', ...goals] }],
    obstacle: obstacle ?? (dropsAgent ? remedy : undefined),
    fixedReportFolders: pomsOf(home).map((pom) => joinPath(folderOf(pom), 'target/surefire-reports')),
  });
}
