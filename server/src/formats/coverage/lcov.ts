import { mix } from '../../base/hash';
import { count, excerpt } from '../../base/words';
import type { CoverageFacts, CoverageTotals } from '../../model/facts';
import type { Format } from '../format';
import { lineFeed, placed, readLineBlocks } from '../input/lines';
import { decode } from '../input/utf8';
import { limits } from '../limits';
import { CoverageBuilder, coverageFacts, finishKey } from './coverage-builder';
import { lcovExcerpt } from './lcov-excerpt';

/** LCOV 1 and 2. The frequent records are read as bytes, and only the others become strings. */
export const lcov: Format<CoverageFacts> = {
  id: 'lcov',
  kind: 'coverage',
  foundAs: /^(?:lcov|coverage)\.info$|\.lcov$/,
  names: /^lcov.*\.info$|\.lcov$/i,
  foundAmongReports: /\.info$/,
  recognises: (head) => /^(?:TN:|SF:|DA:\d|(?:T|TN|S|SF)$)/.test(/^[ \t]*([^\s#].*)/m.exec(head)?.[1] ?? ''),
  async read(source) {
    const reader = new LcovReader();
    await readLineBlocks(source, (block) => reader.readBlock(block));
    return reader.finish();
  },
  excerpt: lcovExcerpt,
};

const [A, D, U] = [65, 68, 85];
const [carriageReturn, comma, dash, zero, colon, underscore] = [13, 44, 45, 48, 58, 95];

/** Packs a record's type into a number, so that types can be compared without allocating a string. */
const typeOf = (name: string): number =>
  Array.from(name).reduce((type, letter) => type * 256 + letter.charCodeAt(0), 0);
const [BRDA, FN, FNDA, LF, LH] = ['BRDA', 'FN', 'FNDA', 'LF', 'LH'].map(typeOf);
const unusedTypes = new Set(['FNF', 'FNH', 'FNL', 'FNA', 'BRF', 'BRH'].map(typeOf));

/** llvm-cov's summary counts a line once for each function on it, so it need not agree with the records. */
const compiledByLlvm = /\.(?:rs|c|cc|cpp|cxx|h|hh|hpp|hxx|inc|inl|ipp|def|m|mm|swift|zig|cu)$/i;

class LcovReader {
  private readonly builder = new CoverageBuilder();
  private lineNumber = 0;
  /** The open section's file, and whether all of its records could be read. */
  private path: string | null = null;
  private sound = true;
  private found = -1;
  private hit = -1;
  /** Records for line 0 count in `LF` and `LH`, though they are dropped. */
  private missedAtLineZero = 0;
  /** The open section's functions: their lines, hashes of their names, and the number of `FNDA` records so far. */
  private functionLines: number[] = [];
  private functionNames: number[] = [];
  private callRecords = 0;
  private awaitsSection = false;
  private problem: string | null = null;

  readBlock(bytes: Uint8Array): void {
    try {
      for (let at = 0; at < bytes.length; ) {
        this.lineNumber++;
        const next = this.path === null ? -1 : this.frequentRecord(bytes, at);
        at = next < 0 ? this.otherRecord(bytes, at) : next;
      }
    } catch (error) {
      throw placed(error, `line ${this.lineNumber}`);
    }
  }

  finish(): CoverageFacts {
    const isCut = this.problem === null && this.path !== null;
    if (this.path !== null) {
      this.complain(`the section for ${excerpt(this.path, 200)} has no end_of_record, so the report was cut short`);
    } else if (this.awaitsSection) this.complain('no section follows TN, so the report was cut short');
    return coverageFacts({ files: this.builder.files(), fidelity: 'lcov', partial: this.problem }, isCut);
  }

  /** Returns where the next line starts, or -1 for a record of another kind or an unusual spelling. */
  private frequentRecord(bytes: Uint8Array, at: number): number {
    if (bytes[at] === D) return this.lineRecords(bytes, at);
    let type = 0;
    let start = at;
    for (; start < at + 4 && (bytes[start] ?? 0) >= A && (bytes[start] ?? 0) < 128; start++) {
      type = (type << 8) | (bytes[start] ?? 0);
    }
    if (bytes[start++] !== colon) return -1;
    if (type === BRDA) return this.branchRecord(bytes, start);
    let end = start;
    while (bytes[end] !== lineFeed && bytes[end] !== 0) end++;
    if (bytes[end] === 0) return -1;
    if (type === FN) this.functionRecord(bytes, start, end);
    else if (type === FNDA) this.callRecord(bytes, start, end);
    else if (type === LF || type === LH) {
      const total = countIn(bytes, start, end);
      if (Number.isNaN(total)) return -1;
      if (type === LF) this.found = total;
      else this.hit = total;
    } else if (!unusedTypes.has(type)) return -1;
    return end + 1;
  }

  /** `line,name` or `line,end,name`. */
  private functionRecord(bytes: Uint8Array, start: number, lineEnd: number): void {
    let nameStart = start;
    while (nameStart < lineEnd && bytes[nameStart] !== comma) nameStart++;
    const line = countIn(bytes, start, nameStart);
    while (bytes[nameStart] === comma || isDigit(bytes[nameStart] ?? 0)) nameStart++;
    this.functionLines.push(line);
    const number = this.functionNames.push(hashOfName(bytes, nameStart, lineEnd));
    // Functions are kept only to detect edits. An edit moves all the functions below it, so a sample is enough, and is
    // far quicker.
    if (number > 2 && number % 4 !== 0) return;
    // Only a plain name is of use, and those of mangled or anonymous functions start otherwise.
    if (!(line > 0) || (bytes[nameStart] ?? 0) < A || bytes[nameStart] === underscore) return;
    this.builder.addFunction(shortText(bytes, nameStart, lineEnd), line);
  }

  /** `calls,name`. Functions of the same name are matched by order, which is nearly always that of the `FN` records. */
  private callRecord(bytes: Uint8Array, start: number, lineEnd: number): void {
    let nameStart = start;
    while (bytes[nameStart] === comma || isDigit(bytes[nameStart] ?? 0)) nameStart++;
    const [name, turn] = [hashOfName(bytes, nameStart, lineEnd), this.callRecords++];
    const line = this.functionLines[this.functionNames[turn] === name ? turn : this.functionNames.indexOf(name)] ?? 0;
    if (line > 0) this.builder.addCalls(line, bytes[start] === zero ? 0 : 1);
  }

  /** Reads a whole run of `DA:line,count` records, which are most of a report. */
  private lineRecords(bytes: Uint8Array, start: number): number {
    const { builder } = this;
    let next = start;
    let records = 0;
    while (next < bytes.length && bytes[next] === D && bytes[next + 1] === A && bytes[next + 2] === colon) {
      let at = next + 3;
      let line = 0;
      let byte = bytes[at] ?? 0;
      for (; byte >= zero && byte < colon; byte = bytes[++at] ?? 0) line = line * 10 + byte - zero;
      if (byte !== comma || line === 0 || line > limits.lineNumber) break;
      const hitsStart = ++at;
      let hits = 0;
      for (byte = bytes[at] ?? 0; byte >= zero && byte < colon; byte = bytes[++at] ?? 0) hits = hits * 10 + byte - zero;
      if (at === hitsStart) break;
      if (byte === carriageReturn) byte = bytes[++at] ?? 0;
      if (byte !== lineFeed) break;
      builder.addLine(line, hits);
      records++;
      next = at + 1;
    }
    if (records === 0) return -1;
    this.lineNumber += records - 1;
    return next;
  }

  /** `line,block,branch,taken`. The branch may hold commas, so the key is a hash of all before the last one. */
  private branchRecord(bytes: Uint8Array, start: number): number {
    let at = start;
    let line = 0;
    let byte = bytes[at] ?? 0;
    for (; isDigit(byte); byte = bytes[++at] ?? 0) line = line * 10 + byte - zero;
    if (byte !== comma || at === start) return -1;
    const excluded = bytes[at + 1] === U || bytes[at + 2] === U;
    let hash = 1;
    let key = 0;
    let commas = 0;
    let lastComma = at;
    for (byte = bytes[++at] ?? lineFeed; byte !== lineFeed; byte = bytes[++at] ?? lineFeed) {
      if (byte === comma) {
        key = hash;
        commas++;
        lastComma = at;
      }
      hash = mix(hash, byte);
    }
    const taken = commas < 2 ? Number.NaN : countIn(bytes, lastComma + 1, at);
    if (Number.isNaN(taken)) return -1;
    if (!excluded) this.builder.addBranches(line, finishKey(key), taken > 0 ? 1 : 0, 1);
    return at + 1;
  }

  private otherRecord(bytes: Uint8Array, start: number): number {
    const end = bytes.indexOf(lineFeed, start);
    let record = shortText(bytes, start, end);
    // llvm-cov writes no final line break, so `cat` joins the next report's first record to this one.
    while (record.startsWith('end_of_record')) {
      this.endSection();
      record = record.slice('end_of_record'.length).trimStart();
    }
    if (record !== '' && !record.startsWith('#') && !this.readRecord(record)) {
      this.complain(
        `"${excerpt(record, 40)}" is not an LCOV record${this.path === null ? ' that can stand here' : ''}`,
      );
      this.sound = false;
    }
    return end + 1;
  }

  private readRecord(record: string): boolean {
    const split = record.indexOf(':');
    const type = record.slice(0, Math.max(split, 0));
    const value = record.slice(split + 1).trim();
    if (type === 'SF') return this.startSection(value);
    if (type === 'TN') this.awaitsSection = this.path === null;
    else if (this.path === null) return false;
    else if (type === 'LF') this.found = /^\d+$/.test(value) ? Number(value) : Number.NaN;
    else if (type === 'LH') this.hit = /^\d+$/.test(value) ? Number(value) : Number.NaN;
    else if (type === 'DA') return this.unusualLineRecord(value);
    else if (type === 'BRDA') return this.branchRecord(new TextEncoder().encode(`${value}\n`), 0) >= 0;
    // Any other type is of no use here, or from a later LCOV.
    return /^[A-Z]{2,8}$/.test(type) && !Number.isNaN(this.found + this.hit) && !value.includes('\0');
  }

  private unusualLineRecord(value: string): boolean {
    const [line = '', hitsText = ''] = value.split(',', 2);
    const hits = countFrom(hitsText.trim());
    if (!/^\d+\s*$/.test(line) || Number.isNaN(hits) || value.includes('\0')) return false;
    if (Number(line) === 0 && hits === 0) this.missedAtLineZero++;
    this.builder.addLine(Number(line), hits);
    return true;
  }

  private startSection(path: string): boolean {
    if (this.path !== null) this.complain(`the section for ${excerpt(this.path, 200)} has no end_of_record`);
    this.builder.discardFile();
    this.path = path;
    this.sound = true;
    this.awaitsSection = false;
    this.found = -1;
    this.hit = -1;
    this.missedAtLineZero = 0;
    [this.functionLines, this.functionNames, this.callRecords] = [[], [], 0];
    return path !== '' && !path.includes('\0');
  }

  private endSection(): void {
    if (this.path === null) this.complain('end_of_record ends no section');
    else if (this.sound) this.builder.endFile(this.path, this.totals(this.path));
    this.path = null;
  }

  /** The tool's own totals, where it gives them. They also show whether records were lost. */
  private totals(path: string): CoverageTotals | undefined {
    const { found, hit } = this;
    const { lineRecords, missedRecords } = this.builder;
    if (found < 0 || hit < 0) return undefined;
    // Only the misses are compared, because node:test counts ignored lines as hit and lists no record for them.
    const agrees = found - hit === missedRecords;
    if (agrees && found === lineRecords) return undefined;
    if (hit <= found && (agrees || lineRecords === 0 || compiledByLlvm.test(path))) {
      return { covered: hit, total: found, unit: 'lines' };
    }
    // Older coverage.py counts docstrings in LH but not in LF, and some mergers count a repeated line once.
    const explained =
      found - hit === missedRecords + this.missedAtLineZero || (found < lineRecords && hit <= lineRecords);
    if (!explained) {
      const listed = `${lineRecords - missedRecords} of ${count(lineRecords, 'line')}`;
      this.complain(
        `LH and LF say that ${hit} of ${found} ran in ${excerpt(path, 200)}, but its records say ${listed}`,
      );
    }
    return undefined;
  }

  private complain(cause: string): void {
    this.problem ??= `line ${this.lineNumber}: ${cause}`;
  }
}

function isDigit(byte: number): boolean {
  return byte >= zero && byte < colon;
}

function hashOfName(bytes: Uint8Array, start: number, end: number): number {
  let hash = 1;
  for (let at = start; at < end; at++) hash = mix(hash, bytes[at] ?? 0);
  return finishKey(hash);
}

function shortText(bytes: Uint8Array, start: number, end: number): string {
  return decode(bytes.subarray(start, end)).trim();
}

/** The count that ends a record, where `-` means that the line never ran. */
function countIn(bytes: Uint8Array, start: number, lineEnd: number): number {
  const end = bytes[lineEnd - 1] === carriageReturn ? lineEnd - 1 : lineEnd;
  let value = 0;
  let at = start;
  for (let byte = bytes[at] ?? 0; isDigit(byte); byte = bytes[++at] ?? 0) value = value * 10 + byte - zero;
  if (at === end && end > start) return value;
  if (bytes[start] === dash && end === start + 1) return 0;
  const text = shortText(bytes, start, end);
  return text === '-' ? 0 : countFrom(text);
}

/** gcov's counters can go negative in threaded code. Such a count proves nothing, so it is 0. */
function countFrom(text: string): number {
  return /^-?\d+(?:\.\d+)?(?:e\+?\d+)?$/i.test(text) ? Math.max(Math.ceil(Number(text)), 0) : Number.NaN;
}
