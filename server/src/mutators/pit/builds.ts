// How Maven and Gradle are told what PIT should do.
import { ancestorsOf, folderOf, joinPath } from '../../base/paths';
import type { ProjectFiles } from '../../model/project-files';

const buildFileNames = ['pom.xml', 'build.gradle', 'build.gradle.kts'];

/** The nearest folder above a file that has a build file. */
export function moduleOf(file: string, files: Pick<ProjectFiles, 'has'>): string | undefined {
  return ancestorsOf(folderOf(file)).find((folder) => buildFileNames.some((name) => files.has(joinPath(folder, name))));
}

/** What PIT is to do besides writing XML. Whatever is left out stays as the build has it. */
export interface PitSettings {
  /** The full names of top-level classes. Their nested classes are mutated too. */
  readonly classes?: readonly string[];
  readonly excludedMethods?: readonly string[];
  readonly reportFolder?: string;
  /** A module with nothing to mutate does not fail the build. */
  readonly mayFindNothing?: boolean;
}

/** `module` is built with the modules that it needs. The empty one stands for the whole build. */
export function mavenArguments(
  module: string,
  { classes, excludedMethods = [], reportFolder, mayFindNothing }: PitSettings,
): string[] {
  return [
    'test-compile',
    'org.pitest:pitest-maven:mutationCoverage',
    '-DoutputFormats=XML',
    ...(mayFindNothing === true ? ['-DfailWhenNoMutations=false'] : []),
    ...(module === '' ? [] : ['--projects', module, '--also-make']),
    ...(classes === undefined ? [] : [`-DtargetClasses=${patternsOf(classes).join()}`]),
    ...(excludedMethods.length === 0 ? [] : [`-DexcludedMethods=${excludedMethods.join()}`]),
    // PIT looks for tests among the target classes unless it is told where they are.
    ...(classes === undefined ? [] : ['-DtargetTests=*']),
    ...(reportFolder === undefined ? [] : [`-DreportsDirectory=${reportFolder}`]),
  ];
}

/** Gradle's plug-in has no command line, so these are statements for an init script, in which `pit` is its extension. */
export function gradleStatements({ classes, excludedMethods, reportFolder, mayFindNothing }: PitSettings): string[] {
  const list = (names: readonly string[]): string => `[${names.map(groovyString).join(', ')}]`;
  return [
    `pit.outputFormats.set(['XML'])`,
    ...(mayFindNothing === true ? ['pit.failWhenNoMutations.set(false)'] : []),
    ...(classes === undefined ? [] : [`pit.targetClasses.set(${list(patternsOf(classes))})`]),
    ...(excludedMethods === undefined
      ? []
      : [`pit.excludedMethods.set(pit.excludedMethods.getOrElse([] as Set) + ${list(excludedMethods)})`]),
    ...(reportFolder === undefined ? [] : [`pit.reportDir.set(new File(${groovyString(reportFolder)}))`]),
  ];
}

export function groovyString(text: string): string {
  return `'${text.replace(/[\\']/g, '\\$&')}'`;
}

/** Compilers renumber anonymous classes, so nested classes are matched by a wildcard. */
function patternsOf(classes: readonly string[]): string[] {
  return [...new Set(classes)].flatMap((name) => [name, `${name}$*`]);
}
