import type { Toolchain } from './toolchain';

export const playwright: Toolchain = {
  name: 'Playwright',
  manifests: ['playwright.config.ts', 'playwright.config.js', 'playwright.config.mjs'],
  packageManifests: [],
};
