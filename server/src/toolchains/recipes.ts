import { ancestorsOf, folderOf, joinPath } from '../base/paths';
import type { ReportKind } from '../model/facts';
import type { ProjectFiles } from '../model/project-files';

interface Recipe {
  readonly toolchain: string;
  /** Where to run the command, relative to the root. */
  readonly folder: string;
  readonly kind: ReportKind;
  readonly command: string;
}

/** The commands that would write each kind of report where we look for it, for the toolchains that a project has. */
export function recipesFor(files: ProjectFiles): Recipe[] {
  return toolchains.flatMap(({ name, manifests, coversNested, commands }) => {
    const found = new Map<string, Partial<Commands>>();
    const folders = new Set(manifests.flatMap((manifest) => files.named(manifest).map(folderOf)));
    for (const folder of [...folders].sort()) {
      const read = (file: string): string => files.text(joinPath(folder, file))?.text ?? '';
      if (coversNested && ancestorsOf(folder).some((above) => found.has(above))) continue;
      const written = commands(read, folders.size === 1);
      if (written) found.set(folder, written);
    }
    return [...found].flatMap(([folder, written]) =>
      kinds.flatMap((kind) => (written[kind] ? [{ toolchain: name, folder, kind, command: written[kind] }] : [])),
    );
  });
}

type Commands = Record<ReportKind, string>;
const kinds: readonly ReportKind[] = ['coverage', 'mutation', 'tests'];

interface Toolchain {
  readonly name: string;
  readonly manifests: readonly string[];
  /** One run at the top takes in the manifests below it, as in a Cargo workspace. */
  readonly coversNested: boolean;
  /** Null for a manifest that has no tests of its own. */
  readonly commands: (read: (file: string) => string, isOnlyManifest: boolean) => Partial<Commands> | null;
}

const scriptRunners: readonly (Omit<Commands, 'mutation'> & { readonly sign: RegExp })[] = [
  {
    sign: /\bvitest\b/,
    coverage: 'npx vitest run --coverage --coverage.reporter=lcov',
    tests: 'npx vitest run --reporter=default --reporter=junit --outputFile.junit=reports/junit.xml',
  },
  {
    sign: /\bjest\b/,
    coverage: 'npx jest --coverage',
    tests: 'npx jest --json --testLocationInResults --outputFile=jest-results.json',
  },
  {
    sign: /\bmocha\b/,
    coverage: 'npx c8 --reporter=lcovonly mocha',
    tests: 'npx mocha --reporter xunit --reporter-option output=junit.xml',
  },
];

const nodeTest = {
  coverage: 'node --test --experimental-test-coverage --test-reporter=lcov --test-reporter-destination=lcov.info',
  tests: 'node --test --test-reporter=junit --test-reporter-destination=junit.xml',
};

const toolchains: readonly Toolchain[] = [
  {
    name: 'Rust',
    manifests: ['Cargo.toml'],
    coversNested: true,
    commands: () => ({
      coverage: 'cargo llvm-cov --workspace --lcov --output-path lcov.info',
      mutation: 'cargo mutants --workspace',
      tests: 'cargo test --workspace --no-fail-fast -- --show-output > cargo-test.log 2>&1',
    }),
  },
  {
    name: 'Go',
    manifests: ['go.mod'],
    coversNested: false,
    commands: () => ({
      coverage: 'go test -coverprofile=coverage.out ./...',
      // Gremlins takes its time limit from a first test run, which Go's cache makes too short for any mutant.
      mutation: 'gremlins unleash --timeout-coefficient 100 --output gremlins.json',
      tests: 'go test -json ./... > go-test.json',
    }),
  },
  {
    name: 'Python',
    manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini', 'requirements.txt'],
    coversNested: false,
    commands: () => ({
      coverage: 'coverage run --branch -m pytest && coverage json',
      mutation: 'mutmut run',
      tests: 'pytest --junitxml=junit.xml',
    }),
  },
  {
    name: 'JavaScript and TypeScript',
    manifests: ['package.json'],
    coversNested: false,
    commands: (read, isOnlyManifest) => {
      const manifest = read('package.json');
      const usesNodeTest = isOnlyManifest || manifest.includes('--test');
      const runner = scriptRunners.find(({ sign }) => sign.test(manifest)) ?? (usesNodeTest ? nodeTest : null);
      return runner && { ...runner, mutation: 'npx stryker run --reporters clear-text,json' };
    },
  },
  {
    name: 'Playwright',
    manifests: ['playwright.config.ts', 'playwright.config.js', 'playwright.config.mjs'],
    coversNested: false,
    commands: () => ({ tests: 'npx playwright test --reporter=json > playwright-results.json' }),
  },
  {
    name: 'Maven',
    manifests: ['pom.xml'],
    coversNested: true,
    commands: () => ({
      coverage: 'mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report',
      mutation: 'mvn test-compile org.pitest:pitest-maven:mutationCoverage -DoutputFormats=XML',
      tests: 'mvn test',
    }),
  },
  {
    name: 'Gradle',
    manifests: ['settings.gradle', 'settings.gradle.kts', 'build.gradle', 'build.gradle.kts'],
    coversNested: true,
    commands: (read) => {
      const gradle = read('gradlew') === '' ? 'gradle' : './gradlew';
      return { coverage: `${gradle} test jacocoTestReport`, mutation: `${gradle} pitest`, tests: `${gradle} test` };
    },
  },
];
