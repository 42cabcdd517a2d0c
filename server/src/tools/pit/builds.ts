import { ancestorsOf, joinPath } from '../../base/paths';
import type { Codebase, SitedMutant } from '../tool';

export const buildFileNames = ['pom.xml', 'build.gradle', 'build.gradle.kts'];

export interface Build {
  readonly program: 'mvn' | 'gradle';
  /** The folder of the whole build, which holds the module's parents and siblings. */
  readonly root: string;
  /** The name of each module's folder of output. */
  readonly output: string;
}

export function buildOf(module: string, { files }: Codebase): Build {
  const holding = (...names: string[]): string[] =>
    ancestorsOf(module).filter((folder) => names.some((name) => files.has(joinPath(folder, name))));
  if (holding('build.gradle', 'build.gradle.kts')[0] === module)
    return { program: 'gradle', root: holding('settings.gradle', 'settings.gradle.kts')[0] ?? module, output: 'build' };
  const listsModules = (folder: string): boolean =>
    files.text(joinPath(folder, 'pom.xml'))?.text.includes('<module>') ?? false;
  return { program: 'mvn', root: holding('pom.xml').findLast(listsModules) ?? module, output: 'target' };
}

/** Patterns for the targets' classes. Compilers number anonymous classes afresh, so nested ones go by a wildcard. */
export function classesOf(targets: readonly SitedMutant[]): string[] {
  const outer = targets.flatMap(({ name }) => /^[\p{L}\p{N}_.]+(?=\$|\.[^.(]*\()/u.exec(name ?? '')?.[0] ?? []);
  return [...new Set(outer)].flatMap((name) => [name, `${name}$*`]);
}

export function mavenArguments(classes: readonly string[]): string[] {
  return [
    'test-compile',
    'org.pitest:pitest-maven:mutationCoverage',
    `-DtargetClasses=${classes.join(',')}`,
    // PIT looks for tests among the target classes unless it is told where they are.
    '-DtargetTests=*',
    '-DoutputFormats=XML',
  ];
}

/** An init script, since Gradle's plug-in has no command line for its classes. */
export function gradleScript(classes: readonly string[]): string {
  return `gradle.projectsEvaluated {
  gradle.rootProject.allprojects.findAll { it.plugins.hasPlugin('info.solidsoft.pitest') }.each { project ->
    def pitest = project.extensions.getByName('pitest')
    if (!pitest.targetTests.getOrNull()) pitest.targetTests.set(['*'])
    pitest.targetClasses.set([${classes.map((name) => `'${name}'`).join(', ')}])
    pitest.outputFormats.set(['XML'])
  }
}
`;
}
