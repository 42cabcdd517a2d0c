import { reportPath } from './package';
import type { Toolchain } from './toolchain';

export const go: Toolchain = {
  name: 'Go',
  family: 'go',
  manifests: ['go.mod'],
  foreignFolders: ['vendor', 'testdata'],
  dependencies: /^\/usr\/(?:local\/)?go\/|(?:^|\/)pkg\/mod\//,
  testStep(home, request) {
    if (!home.files.some((file) => file.endsWith('_test.go'))) return null;
    const coverage = request.coverage ? ['-coverprofile=coverage.out'] : [];
    const output = { file: reportPath(request, 'go-test.json') };
    return home.step('go test', request, {
      commands: [{ words: ['go', 'test', '-json', ...coverage, './...'], output }],
      obstacle: home.hasProgram('go') ? undefined : 'Go is not on the PATH. Install it from https://go.dev/dl.',
    });
  },
};
