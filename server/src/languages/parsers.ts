import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { remembered } from '../base/collections';

export type LoadWasm = (fileName: string) => Promise<Uint8Array>;

/** tree-sitter keeps its state in its module, so there is one runtime a process. */
let runtime: Promise<typeof TreeSitter> | undefined;
/** A grammar is never unloaded, so a copy for each project would fill the runtime's memory. */
const parsers = new Map<string, Promise<TreeSitter.Parser>>();
let linking: Promise<unknown> = Promise.resolve();

export function parserFor(grammar: string, loadWasm: LoadWasm): Promise<TreeSitter.Parser> {
  return remembered(parsers, grammar, () =>
    loadParser(grammar, loadWasm).catch((error: unknown) => {
      parsers.delete(grammar);
      void runtime?.catch(() => (runtime = undefined));
      throw error;
    }),
  );
}

async function loadParser(grammar: string, loadWasm: LoadWasm): Promise<TreeSitter.Parser> {
  runtime ??= loadRuntime(loadWasm);
  const [{ Language, Parser }, bytes] = await Promise.all([runtime, loadWasm(`tree-sitter-${grammar}.wasm`)]);
  // Grammars are linked into one shared memory, which goes wrong when two are linked at once.
  const language = linking.then(() => Language.load(bytes));
  linking = language.catch(() => undefined);
  return new Parser().setLanguage(await language);
}

async function loadRuntime(loadWasm: LoadWasm): Promise<typeof TreeSitter> {
  const [imported, wasmBinary] = await Promise.all([import('@vscode/tree-sitter-wasm'), loadWasm('tree-sitter.wasm')]);
  const treeSitter = (imported as { default?: typeof TreeSitter }).default ?? imported;
  const options = { wasmBinary, locateFile: (name: string) => name };
  await treeSitter.Parser.init(options);
  return treeSitter;
}
