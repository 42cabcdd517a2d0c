import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { remembered } from '../base/collections';
import type { SourceText } from '../base/source-text';
import { wholeFileUnit } from './digests/units';
import type { FileDigests, FileOutline } from './language';
import type { OutlineJob, OutlinePool, OutlineStore } from './outline-jobs';
import { type LoadWasm, parserFor } from './parsers';
import { type PlainNode, plainTree } from './plain-tree';
import { outlineOfText, outlineOfTree, parse } from './read-outline';
import { languageOf } from './registry';

export type Node = TreeSitter.Node;

/** The ways to get an outline without parsing in this thread. */
export interface Shortcuts {
  readonly store?: OutlineStore;
  readonly pool?: OutlinePool;
}

/** Parses source files. Neither tree-sitter nor a grammar is loaded before a file needs it. */
export class Syntax {
  private readonly outlines = {
    whole: new WeakMap<SourceText, { file: string; outline: Promise<FileOutline> }>(),
    skips: new WeakMap<SourceText, { file: string; outline: Promise<FileOutline> }>(),
    digests: new WeakMap<SourceText, { file: string; outline: Promise<FileOutline> }>(),
  };
  private readonly trees = new WeakMap<SourceText, Promise<PlainNode | null>>();

  constructor(
    private readonly loadWasm: LoadWasm,
    private readonly shortcuts: Shortcuts = {},
  ) {}

  /** Empty for an unknown language. */
  outline(file: string, text: SourceText, extent: OutlineJob['extent'] = 'whole'): Promise<FileOutline> {
    const job = jobOf(file, text, extent);
    return this.known(job) ?? this.remember(job, this.obtain(job));
  }

  /** A file of a language without a grammar is one unit, and one helper. */
  async digests(file: string, text: SourceText): Promise<FileDigests> {
    const { digests } = await this.outline(file, text, 'digests');
    if (digests !== undefined) return digests;
    const unit = wholeFileUnit(file, text.text);
    return { units: [unit], tests: [], helpers: [unit.digest] };
  }

  /** Announces that this outline will be needed soon, so that a worker thread can start on it. */
  expect(file: string, text: SourceText, extent: OutlineJob['extent']): void {
    const job = jobOf(file, text, extent);
    if (this.known(job) === null) this.shortcuts.pool?.offer(job);
  }

  /** Null for a language without a grammar. The tree is freed when `use` returns, so no node may outlive it. */
  async withTree<T>(file: string, text: SourceText, use: (root: Node) => T): Promise<T | null> {
    const reader = languageOf(file)?.reader;
    if (reader === undefined || !('grammar' in reader)) return null;
    return parse(await parserFor(reader.grammar(file), this.loadWasm), text, null, use);
  }

  /** Null for a language without a grammar. */
  plainTree(file: string, text: SourceText): Promise<PlainNode | null> {
    return remembered(this.trees, text, () => this.withTree(file, text, plainTree));
  }

  private known(job: OutlineJob): Promise<FileOutline> | null {
    const known = this.outlines[job.extent].get(job.text);
    if (known?.file === job.file) return known.outline;
    const stored = languageOf(job.file) === null ? emptyOutline : this.shortcuts.store?.get(job);
    return stored ? this.remember(job, Promise.resolve(stored)) : null;
  }

  private remember({ file, text, extent }: OutlineJob, outline: Promise<FileOutline>): Promise<FileOutline> {
    this.outlines[extent].set(text, { file, outline });
    return outline;
  }

  private async obtain(job: OutlineJob): Promise<FileOutline> {
    const outline = (await this.shortcuts.pool?.take(job)) ?? (await this.read(job));
    this.shortcuts.store?.set(job, outline);
    return outline;
  }

  private async read(job: OutlineJob): Promise<FileOutline> {
    const { file } = job;
    const reader = languageOf(file)?.reader;
    if (reader === undefined) return emptyOutline;
    if ('readText' in reader) return outlineOfText(job, reader);
    return outlineOfTree(job, reader, await parserFor(reader.grammar(file), this.loadWasm)) ?? emptyOutline;
  }
}

function jobOf(file: string, text: SourceText, extent: OutlineJob['extent']): OutlineJob {
  return { file, text, extent: extent !== 'skips' || 'pieces' in (languageOf(file)?.reader ?? {}) ? extent : 'whole' };
}

const emptyOutline: FileOutline = { tests: [], constructs: [], functions: [], printsMarker: false };
