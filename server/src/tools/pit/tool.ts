import { baseName, joinPath } from '../../base/paths';
import type { MutationTool } from '../tool';

/** It excludes whole classes or methods only, and runs no less than a class. */
export const pit: MutationTool = {
  id: 'pit',
  name: 'PIT',
  timeoutSetting: '`timeoutConstant` or `timeoutFactor` in its configuration',
  mechanism: null,
  retest: null,
  command({ file, toolFolder }, { files }) {
    // Gradle's plug-in takes its classes from the build file alone.
    if (['build.gradle', 'build.gradle.kts'].some((name) => files.has(joinPath(toolFolder, name))))
      return ['gradle', 'pitest'];
    const packageName = /^package +([\w.]+)/m.exec(files.text(file)?.text ?? '')?.[1];
    const prefix = packageName === undefined ? '' : `${packageName}.`;
    const outer = prefix + baseName(file).replace(/\.\w+$/, '');
    // PIT looks for tests among the target classes unless it is told where they are.
    const goal = 'org.pitest:pitest-maven:mutationCoverage';
    return [
      'mvn',
      'test-compile',
      goal,
      `-DtargetClasses=${outer},${outer}$*`,
      '-DtargetTests=*',
      '-DoutputFormats=XML',
    ];
  },
};
