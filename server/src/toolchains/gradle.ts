import type { Toolchain } from './toolchain';

export const gradle: Toolchain = {
  name: 'Gradle',
  manifests: ['settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'],
  packageManifests: ['build.gradle', 'build.gradle.kts'],
  coversNested: true,
  buildTree: { name: 'build', reports: ['reports', 'test-results'] },
  foreignFolders: ['.gradle'],
  commands: (read) => {
    const gradle = read('gradlew') === '' ? 'gradle' : './gradlew';
    return { coverage: `${gradle} test jacocoTestReport`, mutation: `${gradle} pitest`, tests: `${gradle} test` };
  },
};
