// Seeded workspaces and reports. At scale 1: 5,000 files of 200 lines, 200,000 branch records, 100,000 mutants, 50,000 tests.
import { appendFileSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const linesAFunction = 20;
const functionsAFile = 10;
const anHourAgo = new Date(Date.now() - 3_600_000);

export const fileName = (index) => `src/area${Math.floor(index / 100)}/module${index}.ts`;
export const bigFile = 'src/big.ts';

/** Sources with an LCOV report. `src/big.ts` has 20,000 lines at scale 1. Other reports lie outside, in `loose/`. */
export function coverageWorkspace(folder, scale) {
  const files = 5000 * scale;
  writeSources(join(folder, 'project'), files);
  writeOld(join(folder, 'project', bigFile), source(files, 1000 * scale));
  for (const variant of [0, 1])
    writeParts(join(folder, `loose/variant${variant}.info`), lcovParts(files, scale, variant));
  writeParts(join(folder, 'project/coverage/lcov.info'), lcovParts(files, scale, 0));
  writeParts(join(folder, 'loose/cobertura.xml'), coberturaParts(files));
  writeParts(join(folder, 'loose/junit.xml'), junitParts(files));
}

/** Sources with a StrykerJS report that embeds them and names the covering tests. */
export function mutationWorkspace(folder, scale) {
  writeSources(folder, 5000 * scale);
  writeParts(join(folder, 'reports/mutation/mutation.json'), mutationParts(5000 * scale));
}

/** The same with half of the mutants undetected, which at scale 1 makes 50,000 findings for a baseline. */
export function survivorsWorkspace(folder, scale) {
  writeSources(folder, 5000 * scale);
  const chanceOf = (line) => (line % linesAFunction === 4 ? 0 : 0.8);
  writeParts(join(folder, 'reports/mutation/mutation.json'), mutationParts(5000 * scale, chanceOf));
}

/** A project with no reports, and this many files in `node_modules` and `target`. */
export function idleWorkspace(folder, clutter) {
  writeSources(folder, 100);
  // Without git, only the manifest beside it makes `target` a build tree.
  writeFileSync(join(folder, 'Cargo.toml'), '[package]\nname = "idle"\n');
  for (let index = 0; index < clutter; index++) {
    const inner = join(folder, index % 2 === 0 ? 'node_modules' : 'target/debug', `package${Math.floor(index / 200)}`);
    if (index % 200 < 2) mkdirSync(inner, { recursive: true });
    writeFileSync(join(inner, `file${index}.js`), '');
  }
}

function random(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

function source(seed, functions = functionsAFile) {
  const next = random(seed);
  const lines = [];
  for (let index = 0; index < functions; index++) {
    lines.push(`export function step${index}(total: number): number {`);
    for (let at = 1; at < linesAFunction - 2; at++) {
      const number = Math.floor(next() * 9000) + 1000;
      lines.push(
        at % 8 === 3 ? `  if (total > ${number}) total -= ${at};` : `  total = adjust${at}(total, ${number});`,
      );
    }
    lines.push('  return total;', '}');
  }
  return `${lines.join('\n')}\n`;
}

/** A fifth of the lines are missed, in runs of one to seven. Variant 1 turns the first line of every file round. */
function hitsOf(seed, count, variant) {
  const next = random(seed);
  const hits = [];
  while (hits.length < count) {
    const length = 1 + Math.floor(next() * 7);
    const amount = next() < 0.2 ? 0 : 1 + Math.floor(next() * 50);
    for (let at = 0; at < length; at++) hits.push(amount);
  }
  hits[0] = 1 - variant;
  return hits.slice(0, count);
}

const isBranchLine = (line) => [4, 12].includes(line % linesAFunction);
const armsOf = (line, hits) => [hits, line % 3 === 0 ? 0 : hits];

function* lcovParts(files, scale, variant) {
  for (let index = 0; index <= files; index++) {
    const functions = index < files ? functionsAFile : 1000 * scale;
    const hits = hitsOf(index, functions * linesAFunction, variant);
    const records = ['TN:', `SF:${index < files ? fileName(index) : bigFile}`];
    for (let at = 0; at < functions; at++) records.push(`FN:${at * linesAFunction + 1},step${at}`);
    for (let at = 0; at < functions; at++) records.push(`FNDA:${hits[at * linesAFunction]},step${at}`);
    hits.forEach((amount, at) => records.push(`DA:${at + 1},${amount}`));
    records.push(`LF:${hits.length}`, `LH:${hits.filter(Boolean).length}`);
    hits.forEach((amount, at) => {
      if (isBranchLine(at + 1))
        armsOf(at + 1, amount).forEach((taken, arm) => records.push(`BRDA:${at + 1},${at},${arm},${taken}`));
    });
    yield `${records.join('\n')}\nend_of_record\n`;
  }
}

function* coberturaParts(files) {
  yield '<?xml version="1.0" ?>\n<coverage line-rate="0.8" version="1"><sources><source>.</source></sources><packages><package name="src"><classes>\n';
  for (let index = 0; index < files; index++) {
    const lines = hitsOf(index, 200, 0).map((hits, at) => {
      const taken = armsOf(at + 1, hits).filter(Boolean).length;
      const branch = isBranchLine(at + 1) ? `"true" condition-coverage="${taken * 50}% (${taken}/2)"` : '"false"';
      return `<line number="${at + 1}" hits="${hits}" branch=${branch}/>\n`;
    });
    yield `<class name="module${index}" filename="${fileName(index)}"><methods/><lines>\n${lines.join('')}</lines></class>\n`;
  }
  yield '</classes></package></packages></coverage>\n';
}

function* junitParts(files) {
  const next = random(7);
  yield '<?xml version="1.0" encoding="UTF-8" ?>\n<testsuites name="tests">\n';
  for (let index = 0; index < files; index++) {
    const name = `test/module${index}.test.ts`;
    const cases = Array.from({ length: 10 }, (_, at) => {
      const body = next() < 0.02 ? '<skipped/>' : '';
      return `  <testcase classname="${name}" name="module ${index} &gt; step ${at} adjusts the total" time="${next().toFixed(6)}">${body}</testcase>\n`;
    });
    yield `<testsuite name="${name}" tests="10">\n${cases.join('')}</testsuite>\n`;
  }
  yield '</testsuites>\n';
}

function* mutationParts(files, chanceOf = random(11)) {
  yield '{"files":{';
  for (let index = 0; index < files; index++) {
    const text = source(index);
    const mutants = text.split('\n').flatMap((code, at) => {
      if (!isBranchLine(at + 1)) return [];
      const chance = chanceOf(at + 1);
      const status = chance < 0.7 ? 'Killed' : chance < 0.9 ? 'Survived' : 'NoCoverage';
      const coveredBy = status === 'NoCoverage' ? [] : [0, 1, 2].map((test) => String(index * 10 + ((at + test) % 10)));
      const location = { end: { column: 19, line: at + 1 }, start: { column: 7, line: at + 1 } };
      const killed = status === 'Killed' ? { statusReason: 'expected 1 to be 2', killedBy: coveredBy.slice(0, 1) } : {};
      const replacement = code.slice(6, 18).replace('>', '>=');
      return [
        {
          id: `${index * 200 + at}`,
          mutatorName: 'EqualityOperator',
          replacement,
          status,
          static: false,
          ...killed,
          coveredBy,
          location,
        },
      ];
    });
    yield `${index === 0 ? '' : ','}"${fileName(index)}":${JSON.stringify({ language: 'typescript', mutants, source: text })}`;
  }
  yield '},"schemaVersion":"1.0","thresholds":{"high":80,"low":60,"break":null},"testFiles":{';
  for (let index = 0; index < files; index++) {
    const tests = Array.from({ length: 10 }, (_, at) => ({
      id: String(index * 10 + at),
      name: `module ${index} step ${at} adjusts the total`,
    }));
    yield `${index === 0 ? '' : ','}"test/module${index}.test.ts":${JSON.stringify({ tests })}`;
  }
  yield '},"projectRoot":"/builds/project","framework":{"name":"StrykerJS"}}';
}

function writeSources(folder, files) {
  writeOld(join(folder, 'package.json'), '{}\n');
  for (let index = 0; index < files; index++) writeOld(join(folder, fileName(index)), source(index));
}

function writeOld(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  utimesSync(path, anHourAgo, anHourAgo);
}

function writeParts(path, parts) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '');
  let waiting = '';
  for (const part of parts) {
    waiting += part;
    if (waiting.length < 1e6) continue;
    appendFileSync(path, waiting);
    waiting = '';
  }
  appendFileSync(path, waiting);
}
