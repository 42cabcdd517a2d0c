import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import type { SourceText } from '../base/source-text';
import { type Condition, Conditions, conditionByIndent } from './conditions';
import { withFingerprints } from './fingerprints';
import type { FileOutline, ScopedConstruct, Sites } from './language';
import { languageOf } from './registry';
import { tokenize } from './tokens';

export type Node = TreeSitter.Node;
type LoadWasm = (fileName: string) => Promise<Uint8Array>;

/** Parses source files. Neither tree-sitter nor a grammar is loaded before a file needs it. */
export class Syntax {
  private readonly parsers = new Map<string, Promise<TreeSitter.Parser>>();
  private readonly outlines = new WeakMap<SourceText, { file: string; outline: Promise<FileOutline> }>();

  constructor(private readonly loadWasm: LoadWasm) {}

  /** Empty for an unknown language. */
  outline(file: string, text: SourceText): Promise<FileOutline> {
    const known = this.outlines.get(text);
    if (known?.file === file) return known.outline;
    const outline = this.readOutline(file, text);
    this.outlines.set(text, { file, outline });
    return outline;
  }

  /** Null for a language without a grammar. The tree is freed when `use` returns, so no node may outlive it. */
  async withTree<T>(file: string, text: SourceText, use: (root: Node) => T): Promise<T | null> {
    const reader = languageOf(file)?.reader;
    if (reader === undefined || !('grammar' in reader)) return null;
    const tree = (await this.parser(reader.grammar(file))).parse(text.text);
    if (tree === null) return null;
    try {
      return use(tree.rootNode);
    } finally {
      tree.delete();
    }
  }

  private async readOutline(file: string, text: SourceText): Promise<FileOutline> {
    const reader = languageOf(file)?.reader;
    const outlineOf = (sites: Sites, conditionOf: (construct: ScopedConstruct) => Condition): FileOutline => ({
      ...sites,
      constructs: withFingerprints(file, text, sites, conditionOf),
      printsMarker: printsMarker(file, text, sites),
    });
    if (reader === undefined) return emptyOutline;
    if ('readText' in reader)
      return outlineOf(reader.readText(file, text), (construct) => conditionByIndent(construct, text));
    const outline = await this.withTree(file, text, (root) => {
      const conditions = new Conditions(root);
      return outlineOf(reader.readTree(root, file, text), (construct) => conditions.of(construct));
    });
    return outline ?? emptyOutline;
  }

  private parser(grammar: string): Promise<TreeSitter.Parser> {
    const parser = this.parsers.get(grammar) ?? this.loadParser(grammar);
    this.parsers.set(grammar, parser);
    return parser;
  }

  private async loadParser(grammar: string): Promise<TreeSitter.Parser> {
    runtime ??= loadRuntime(this.loadWasm);
    const [{ Language, Parser }, bytes] = await Promise.all([runtime, this.loadWasm(`tree-sitter-${grammar}.wasm`)]);
    // Grammars are linked into one shared memory, which goes wrong when two are linked at once.
    const language = linking.then(() => Language.load(bytes));
    linking = language.catch(() => undefined);
    return new Parser().setLanguage(await language);
  }
}

const emptyOutline: FileOutline = { tests: [], constructs: [], functions: [], printsMarker: false };

/** tree-sitter keeps its state in its module, so there is one runtime a process. */
let runtime: Promise<typeof TreeSitter> | undefined;
let linking: Promise<unknown> = Promise.resolve();

async function loadRuntime(loadWasm: LoadWasm): Promise<typeof TreeSitter> {
  const [imported, wasmBinary] = await Promise.all([import('@vscode/tree-sitter-wasm'), loadWasm('tree-sitter.wasm')]);
  const treeSitter = (imported as { default?: typeof TreeSitter }).default ?? imported;
  const options = { wasmBinary, locateFile: (name: string) => name };
  await treeSitter.Parser.init(options);
  return treeSitter;
}

const marker = /\w-SKIP(?: component=|["'`])/;

/** A file that merely quotes a marker, beside tests that skip in other ways, is no helper. */
function printsMarker(file: string, text: SourceText, sites: Sites): boolean {
  if (!text.text.includes('-SKIP')) return false;
  const { starts, ends } = tokenize(file, text.text);
  return (
    starts.some((start, index) => marker.test(text.text.slice(start, ends[index]))) &&
    sites.constructs.every(({ reach, range }) => reach === 'callers' || marker.test(text.slice(range)))
  );
}
