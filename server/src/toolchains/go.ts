import type { Toolchain } from './toolchain';

export const go: Toolchain = {
  name: 'Go',
  manifests: ['go.mod'],
  foreignFolders: ['vendor', 'testdata'],
  dependencies: /^\/usr\/(?:local\/)?go\/|(?:^|\/)pkg\/mod\//,
  commands: () => ({
    coverage: 'go test -coverprofile=coverage.out ./...',
    // Gremlins takes its time limit from a first test run, which Go's cache makes too short for any mutant.
    mutation: 'gremlins unleash --timeout-coefficient 100 --output gremlins.json',
    tests: 'go test -json ./... > go-test.json',
  }),
};
