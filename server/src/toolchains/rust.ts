import type { Toolchain } from './toolchain';

export const rust: Toolchain = {
  name: 'Rust',
  manifests: ['Cargo.toml'],
  coversNested: true,
  buildTree: { name: 'target', reports: ['nextest', 'llvm-cov'] },
  dependencies: /^\/rustc\/|(?:^|\/)(?:\.cargo\/(?:registry|git)|\.rustup)\//,
  commands: () => ({
    coverage: 'cargo llvm-cov --workspace --lcov --output-path lcov.info',
    mutation: 'cargo mutants --workspace',
    tests: 'cargo test --workspace --no-fail-fast -- --show-output > cargo-test.log 2>&1',
  }),
};
