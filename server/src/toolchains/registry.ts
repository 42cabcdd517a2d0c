import { go } from './go/go';
import { gradle } from './gradle/gradle';
import { javascript } from './node/javascript';
import { maven } from './maven/maven';
import { python } from './python/python';
import { rust } from './cargo/cargo';
import type { Toolchain } from './toolchain';

const playwright: Toolchain = {
  name: 'Playwright',
  manifests: ['playwright.config.ts', 'playwright.config.js', 'playwright.config.mjs'],
  packageManifests: [],
};

// Of these, only the build trees are known.
const sbt: Toolchain = {
  name: 'sbt',
  manifests: ['build.sbt'],
  packageManifests: [],
  buildTree: { name: 'target', reports: ['stryker4s-report'] },
};
const cmake: Toolchain = {
  name: 'CMake',
  manifests: ['CMakeLists.txt'],
  packageManifests: [],
  buildTree: { name: 'build' },
};
const composer: Toolchain = {
  name: 'Composer',
  manifests: ['composer.json'],
  packageManifests: [],
  buildTree: { name: 'build', reports: ['logs'] },
};

export const toolchains: readonly Toolchain[] = [
  rust,
  go,
  python,
  javascript,
  playwright,
  maven,
  gradle,
  sbt,
  cmake,
  composer,
];
