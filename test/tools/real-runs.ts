import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import type { TestContext } from 'vitest';
import { needComponent } from '../support/components';
import { fixtures, scratch, write } from '../support/scratch';

interface RealRun {
  programs: string[];
  /** By the name of the file under `reference/` that gets the output; one that ends in `-run` is not recorded. */
  commands: Record<string, string>;
  /** The files, besides the project's own and `reference/`, that belong in its fixture. */
  reports: RegExp;
}

const runs: Record<string, RealRun> = {
  'rust-tariff': {
    programs: ['cargo-mutants', 'cargo-llvm-cov', 'cargo-nextest'],
    commands: {
      'cargo-test-run': 'cargo test --workspace --no-fail-fast -- --show-output > cargo-test.log 2>&1',
      nextest: 'cargo nextest run',
      'llvm-cov-run': 'cargo llvm-cov --workspace --lcov --output-path lcov.info',
      'llvm-cov':
        'cargo llvm-cov report --json --output-path coverage.json && cargo llvm-cov report --show-missing-lines',
      'cargo-mutants': 'cargo mutants --workspace',
    },
    reports:
      /^(cargo-test\.log|lcov\.info|coverage\.json|target\/nextest\/.*\.xml|mutants\.out\/((outcomes|mutants)\.json|.*\.txt|diff\/.*))$/,
  },
  'go-stock': {
    programs: ['go', 'gremlins', 'gotestsum'],
    commands: {
      'go-test-run': 'go test -json ./... > go-test.json',
      'go-cover': 'go test -coverprofile=coverage.out ./...',
      gotestsum: 'gotestsum --junitfile junit.xml -- -count=1 ./...',
      // The default timeout is a multiple of a very quick test run, which a busy machine cannot meet.
      gremlins: 'gremlins unleash --output gremlins.json --timeout-coefficient 100 --workers 1',
    },
    reports: /^(go-test\.json|coverage\.out|junit\.xml|gremlins\.json)$/,
  },
  'go-basket': { programs: ['go'], commands: { godog: 'go test -count=1 -v .' }, reports: /^junit\.xml$/ },
  'py-fines': {
    programs: ['pytest', 'coverage', 'mutmut'],
    commands: {
      pytest: 'pytest --junitxml=junit.xml',
      coverage:
        'coverage run --branch -m pytest && coverage json && coverage lcov && coverage xml && coverage report --show-missing',
      'mutmut-run': 'mutmut run',
      mutmut: 'mutmut results --all true',
    },
    reports: /^(junit\.xml|coverage\.(json|lcov|xml)|mutants\/(mutmut-stats\.json|src\/.*\.(py|meta)))$/,
  },
  'java-tolls': {
    programs: ['mvn'],
    commands: {
      surefire: 'mvn org.jacoco:jacoco-maven-plugin:prepare-agent test org.jacoco:jacoco-maven-plugin:report -B -ntp',
      pit: 'mvn test-compile org.pitest:pitest-maven:mutationCoverage -DoutputFormats=XML -B -ntp',
    },
    reports: /^target\/(site\/jacoco\/jacoco\.(xml|csv)|pit-reports\/mutations\.xml|surefire-reports\/TEST-.*\.xml)$/,
  },
  'js-parcel': {
    programs: ['cucumber-js'],
    commands: {
      vitest:
        'npx vitest run --coverage --reporter=default --reporter=json --reporter=junit' +
        ' --outputFile.json=reports/vitest.json --outputFile.junit=reports/junit.xml',
      stryker: 'npx stryker run --reporters clear-text,json',
      cucumber: 'cucumber-js --format summary --format junit:reports/cucumber.xml',
    },
    reports: /^(coverage|reports)\//,
  },
  // From GCC 14 on, gcovr counts a template's lines once for each instance. The fixture was recorded with that.
  'cpp-fare': {
    programs: ['g++', 'gcovr'],
    commands: {
      'compile-run': 'g++ --coverage -O0 src/fare.cpp -o fare && ./fare',
      gcovr: 'gcovr --cobertura coverage.xml --clover clover.xml --jacoco jacoco.xml --lcov lcov.info --print-summary',
    },
    reports: /^(\w+\.xml|lcov\.info)$/,
  },
  'php-till': {
    programs: ['phpunit'],
    commands: {
      phpunit:
        'XDEBUG_MODE=coverage phpunit --coverage-clover clover.xml --coverage-cobertura cobertura.xml' +
        ' --log-junit junit.xml --coverage-text',
    },
    reports: /^\w+\.xml$/,
  },
  'kotlin-ferry': {
    programs: ['gradle'],
    commands: {
      'jacoco-run': 'gradle --no-daemon test jacocoTestReport',
      kover: 'gradle --no-daemon --quiet -Pkover koverXmlReport koverLog',
    },
    reports: /^build\/(reports|test-results)\/.*\.xml$/,
  },
  'java-lock': {
    programs: ['mvn'],
    commands: { clover: 'mvn -B -ntp clover:setup test clover:clover clover:log' },
    reports: /^target\/(site\/clover\/clover|surefire-reports\/TEST-.*)\.xml$/,
  },
  'dotnet-till': {
    programs: ['dotnet'],
    commands: {
      'build-run': 'dotnet build --disable-build-servers -o bin',
      vstest: 'dotnet vstest bin/Till.TestAdapter.dll "--logger:trx;LogFileName=run.trx"',
      // Without its host the run is aborted before any test.
      'aborted-run':
        'rm bin/Microsoft.TestPlatform.CoreUtilities.dll &&' +
        ' dotnet vstest bin/Till.TestAdapter.dll "--logger:trx;LogFileName=aborted.trx" --ResultsDirectory:reference',
    },
    reports: /\.trx$/,
  },
};

/**
 * Runs the real tools on a scratch copy of one of `projects/` and returns its folder.
 * With `UNPROVEN_RECORD=1` the result also replaces the fixture of that name.
 */
export function runRealTools(context: TestContext, project: string) {
  const { programs, commands, reports } = runs[project];
  for (const program of programs) {
    needComponent(context, program, folderOnPath(program) !== undefined, 'it is not on the PATH; see CONTRIBUTING.md');
  }
  const source = join(import.meta.dirname, 'projects', project);
  const folder = join(scratch(), project);
  cpSync(source, folder, { recursive: true });
  const sources = filesUnder(source);
  if (sources.includes('package.json')) {
    symlinkSync(join(import.meta.dirname, '../../node_modules'), join(folder, 'node_modules'), 'junction');
  }

  const outputs: Record<string, string> = {};
  for (const [name, command] of Object.entries(commands)) {
    // Survivors and pending scenarios make some tools fail, so their reports are judged and not their exit status.
    const { stdout } = spawnSync(`(${command}) 2>&1`, {
      cwd: folder,
      shell: true,
      encoding: 'utf8',
      env: environment(),
    });
    outputs[`reference/${name}.txt`] = stdout.replace(/\x1b\[[\d;]*m/g, '');
  }
  write(folder, outputs);
  rmSync(join(folder, 'node_modules'), { force: true });

  if (process.env.UNPROVEN_RECORD) {
    const kept = filesUnder(folder).filter((file) => sources.includes(file) || reports.test(file) || file in outputs);
    record(folder, project, kept);
  }
  return folder;
}

export function environment() {
  const outside = Object.entries(process.env).filter(([name]) => !/^(VITEST|NODE_ENV$|FORCE_COLOR$)/.test(name));
  const cucumber = folderOnPath('cucumber-js');
  return { ...Object.fromEntries(outside), NO_COLOR: '1', ...(cucumber && { NODE_PATH: dirname(cucumber) }) };
}

/** Copies the files as if they came from a CI machine, without this one's paths, names and settings. */
function record(folder: string, project: string, files: string[]) {
  const fixture = join(fixtures, project);
  rmSync(fixture, { recursive: true, force: true });
  mkdirSync(fixture);
  for (const file of files.filter((name) => !name.endsWith('-run.txt'))) {
    const text = read(folder, file)
      .replaceAll(folder, `/builds/acme/${project}`)
      .replaceAll(folder.toLowerCase(), `/builds/acme/${project}`)
      .replaceAll(`computerName="${hostname()}"`, 'computerName="ci"')
      .replaceAll(`@${hostname()} `, '@ci ')
      .replaceAll(`_${hostname()}_`, '_ci_')
      .replaceAll(`${homedir()}/`, '/home/ci/')
      .replaceAll(`hostname="${hostname()}"`, 'hostname="ci"')
      .replaceAll(`id="${hostname()}-`, 'id="ci-')
      .replace(/^\[INFO\] Auto adding .*\n/m, '')
      .replace(/^ *<property name="(?!java\.version|go\.version).*\/>\n/gm, '');
    write(fixture, { [file]: text });
  }
}

function read(folder: string, file: string) {
  return readFileSync(join(folder, file), 'utf8');
}

function filesUnder(folder: string) {
  return readdirSync(folder, { recursive: true })
    .map((entry) => String(entry).replaceAll('\\', '/'))
    .filter((file) => statSync(join(folder, file), { throwIfNoEntry: false })?.isFile());
}

export function folderOnPath(program: string) {
  const names = [program, `${program}.exe`, `${program}.cmd`];
  return process.env.PATH?.split(delimiter).find((folder) => names.some((name) => existsSync(join(folder, name))));
}
