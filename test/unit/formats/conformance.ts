import { isDeepStrictEqual } from 'node:util';
import { type Format, NotAReport, ReportError } from '../../../server/src/formats/format';
import { asUtf8 } from '../../../server/src/formats/input/utf8';
import type { CoverageFacts, Facts, MutationFacts, TestFacts } from '../../../server/src/model/facts';
import { type Content, memorySource } from '../../support/memory-source';
import { failuresOf, sourceText, summaryOf } from './reading';
import type { Sample } from './samples';

/** The rules that a reader breaks on a sample. Every reader of a kind must break none. */
export async function brokenRules(format: Format, sample: Sample) {
  const text = sample.files[sample.path];
  const readAs = (content: Content, others: Record<string, Content> = sample.files, chunkBytes?: number) =>
    format.read(asUtf8(memorySource(sample.path, content, others, chunkBytes)));
  const facts = await readAs(text);
  const broken = new Set(brokenInvariants(facts, sample.files));
  const rule = (name: string, holds: boolean) => holds || broken.add(name);
  const same = (other: Facts) => isDeepStrictEqual(comparable(other, sample.files), comparable(facts, sample.files));

  rule('it recognises its own format', format.recognises(text, memorySource(sample.path, text)));
  rule("its totals are the tool's own", summaryOf(facts) === sample.summary);
  rule('a whole report is whole', facts.partial === null && facts.failures.length === 0);
  if (facts.kind === 'mutation') {
    const sites = facts.files.flatMap((file) => file.locate(textOf(file.path, sample.files)));
    rule('every mutant is found in its own source', !sites.includes(null));
    const elsewhere = facts.files.flatMap((file) => file.locate(sourceText('')));
    rule('no mutant is found in an empty file', !elsewhere.some(Boolean));
  }
  for (const bytes of [7, 61]) rule('chunks may end anywhere', same(await readAs(text, sample.files, bytes)));
  for (const [form, save] of Object.entries(savedForms)) {
    const saved = Object.fromEntries(Object.entries(sample.files).map(([file, content]) => [file, save(content)]));
    rule(`it reads the same with ${form}`, same(await readAs(save(text), saved)));
  }
  for (const length of cutLengths(text.length)) {
    const [prefix, rest] = [text.slice(0, length), text.slice(length)];
    const outcome = await readAs(prefix).catch((error) => error);
    const passes = outcome instanceof NotAReport || (outcome.partial === null && failuresOf(outcome).length === 0);
    rule('it throws only ReportError', !(outcome instanceof Error) || outcome instanceof ReportError);
    rule('a cut report is never whole', !passes || rest.trim() === '' || sample.looksWhole?.(prefix, rest) === true);
  }
  return [...broken];
}

/** What must hold for any facts that a reader returns, whatever it was given. */
export function brokenInvariants(facts: Facts, sources: Record<string, string>) {
  const rules =
    facts.kind === 'coverage'
      ? coverageRules(facts)
      : facts.kind === 'mutation'
        ? mutationRules(facts, sources)
        : testRules(facts);
  return Object.keys(rules).filter((name) => !rules[name]);
}

function coverageRules({ files }: CoverageFacts): Record<string, boolean> {
  const arms = (branches: Uint32Array) =>
    Array.from({ length: branches.length / 4 }, (_, index) => branches.subarray(4 * index, 4 * index + 4));
  return {
    'each path appears once': new Set(files.map((file) => file.path)).size === files.length,
    'lines ascend from 1': files.every(({ lines }) => lines.every((line, index) => line > (lines[index - 1] ?? 0))),
    'each line has its hits': files.every(({ lines, hits }) => lines.length === hits.length),
    'totals are possible': files.every(({ totals }) => totals.covered >= 0 && totals.covered <= totals.total),
    'branches ascend, once each': files.every(({ branches }) => {
      const records = arms(branches);
      const distinct = new Set(records.map(([line, key]) => `${line} ${key}`)).size === records.length;
      return distinct && records.every(([line], index) => line >= (records[index - 1]?.[0] ?? 1));
    }),
    'no more arms are taken than exist': files.every(({ branches }) => arms(branches).every((arm) => arm[2] <= arm[3])),
  };
}

function mutationRules(facts: MutationFacts, sources: Record<string, string>): Record<string, boolean> {
  const mutants = facts.files.flatMap((file) => file.mutants);
  const located = facts.files.map((file) => {
    const text = textOf(file.path, sources);
    return { file, text, sites: file.locate(text) };
  });
  return {
    'each path appears once': new Set(facts.files.map((file) => file.path)).size === facts.files.length,
    'each mutant has one site': located.every(({ file, sites }) => sites.length === file.mutants.length),
    'sites lie in the text': located.every(({ text, sites }) =>
      sites.every(
        (site) =>
          !site || (site.range.start >= 0 && site.range.start <= site.range.end && site.range.end <= text.text.length),
      ),
    ),
    'covering tests exist': mutants.every((mutant) =>
      Array.from(mutant.coveredBy).every((index) => facts.tests[index]),
    ),
    'an untested mutant makes it partial':
      facts.partial !== null || mutants.every(({ status }) => status !== 'pending'),
    'progress makes it partial': facts.progress === null || facts.partial !== null,
  };
}

function testRules({ tests }: TestFacts): Record<string, boolean> {
  return {
    'a marker is a skip': tests.every(({ marker, outcome }) => marker === null || outcome === 'skipped'),
    'lines start at 1': tests.every(({ line }) => line === null || (Number.isInteger(line) && line >= 1)),
    'a reason is plain text or null': tests.every(
      ({ reason }) => reason === null || (reason !== '' && !reason.includes('\x1b[')),
    ),
  };
}

const unmarked = (text: string) => text.replace(/^\ufeff/, '');
const crlf = (text: string) => text.replace(/\r?\n/g, '\r\n');

const savedForms: Record<string, (text: string) => Content> = {
  'a byte order mark': (text) => `\ufeff${unmarked(text)}`,
  CRLF: crlf,
  "PowerShell's UTF-16": (text) => Buffer.from(`\ufeff${crlf(unmarked(text))}`, 'utf16le'),
  'big-endian UTF-16': (text) => Buffer.from(`\ufeff${unmarked(text)}`, 'utf16le').swap16(),
  'blank lines': (text) => `\n\n${text.replaceAll('\n', '\n\n')}\n\n`,
};

/** Both ends closely, and the middle at a stride that falls on all kinds of places. */
export function cutLengths(length: number) {
  const stride = Math.ceil(length / 60);
  return Array.from({ length }, (_, index) => index).filter((at) => at < 24 || at > length - 24 || at % stride === 0);
}

function textOf(reportedPath: string, sources: Record<string, string>) {
  const file = Object.hasOwn(sources, reportedPath)
    ? reportedPath
    : Object.keys(sources).find((name) => name.endsWith(`/${reportedPath}`));
  return sourceText(file === undefined ? '' : sources[file]);
}

function comparable(facts: Facts, sources: Record<string, string>) {
  if (facts.kind !== 'mutation') return facts;
  return { ...facts, files: facts.files.map((file) => ({ ...file, locate: file.locate(textOf(file.path, sources)) })) };
}
