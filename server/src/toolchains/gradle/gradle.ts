import { folderOf, joinPath } from '../../base/paths';
import type { Step } from '../../model/run';
import { hasJvmTests, javaInCi } from '../maven/maven';
import type { Package } from '../package';
import type { TestRequest, Toolchain } from '../toolchain';

export const gradle: Toolchain = {
  name: 'Gradle',
  family: 'java',
  manifests: ['settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'],
  packageManifests: ['build.gradle', 'build.gradle.kts'],
  settings: /\.gradle(?:\.kts)?$|(?:^|\/)(?:gradle\.(?:properties|lockfile)|libs\.versions\.toml)$/,
  takesIn: (_, inner) => !inner.has('settings.gradle') && !inner.has('settings.gradle.kts'),
  buildTree: { name: 'build', reports: ['reports', 'test-results'] },
  foreignFolders: ['.gradle'],
  hasTests: hasJvmTests,
  testStep,
  inCi: (home) => javaInCi(home, 'gradle'),
};

/** The project's wrapper, else the installed program, with the reason if there is neither. */
export function gradleOf(home: Package): { readonly words: string[]; readonly obstacle?: string } {
  // A daemon that was already running would go on with the tests after a cancellation.
  const flags = ['--no-daemon', '--console=plain', '--continue', ...home.argumentsFor('gradle')];
  if (home.has('gradlew')) return { words: ['./gradlew', ...flags] };
  const obstacle = 'Gradle is not on the PATH. Install it from https://gradle.org/install.';
  return { words: ['gradle', ...flags], obstacle: home.hasProgram('gradle') ? undefined : obstacle };
}

export function buildFilesOf(home: Package): string[] {
  return home.files.filter((file) => /(?:^|\/)build\.gradle(?:\.kts)?$/.test(file));
}

/** Gradle would otherwise skip tests that it has run before, and write no report. */
const alwaysRun = `allprojects {
  tasks.withType(Test).configureEach {
    outputs.upToDateWhen { false }
    outputs.cacheIf { false }
    // A trial names a few tests, which most modules do not have.
    filter.failOnNoMatchingTests = false
  }
}
`;

const withJacoco = `allprojects { project ->
  project.pluginManager.withPlugin('java') {
    project.pluginManager.apply('jacoco')
    project.afterEvaluate {
      project.tasks.named('test') {
        finalizedBy 'jacocoTestReport'
        if (System.getProperty('unproven.agent')) jvmArgs System.getProperty('unproven.agent')
      }
      project.tasks.named('jacocoTestReport') {
        reports.xml.required = true
        outputs.upToDateWhen { false }
      }
    }
  }
}
`;

function testStep(home: Package, request: TestRequest): Step {
  const { words, obstacle } = gradleOf(home);
  const script = `${request.into}/${request.coverage ? 'coverage' : 'tests'}.gradle`;
  const folders = ['build/test-results/test', ...(request.coverage ? ['build/reports/jacoco/test'] : [])];
  return home.step('Gradle', request, {
    commands: [{ words: [...words, '--init-script', script, 'test'] }],
    inputs: { [script]: request.coverage ? alwaysRun + withJacoco : alwaysRun },
    obstacle,
    ...(request.coverage && { tracer: { of: 'jvm', property: 'unproven.agent' } }),
    testsBegin: /^> Task \S*:testClasses\b/,
    fixedReportFolders: buildFilesOf(home).flatMap((file) => folders.map((folder) => joinPath(folderOf(file), folder))),
  });
}
