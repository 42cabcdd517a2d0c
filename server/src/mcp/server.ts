import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { ServerNotification } from '@modelcontextprotocol/sdk/types.js';
import { fileURLToPath } from 'node:url';
import { type CheckedFolder, stopRunners } from '../service/checked-folder';
import { isWithin, normalisePath } from '../base/paths';
import { prove } from './prove-tool';
import { check, explain } from './reading-tools';
import { allow, mark } from './review-tools';
import { retest, run } from './running-tools';
import { McpServer, StdioServerTransport, z } from './sdk';
import type { ToolCall, Tool } from './tool';
import { tryTool } from './try-tool';

const instructions =
  'Unproven finds what a green build hides: lines no test ran, mutants no test noticed, and skipped tests. After changing code, call `prove`, write the tests that it asks for, and call it again until the gate holds. Close a gap with a test, never by excluding code, lowering a floor or skipping.';

interface Options {
  readonly version: string;
  readonly allowsReviews: boolean;
}

/** Serves one folder over standard input and output, until the client leaves. */
export async function serve(folder: CheckedFolder, options: Options): Promise<void> {
  const close = await connect(folder, options, new StdioServerTransport());
  await new Promise((resolve) => {
    process.stdin.once('end', resolve);
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
  await close();
}

/** Returns a function that cancels the calls in progress, and waits until they have stopped the tools that they started. */
export async function connect(
  started: CheckedFolder,
  options: Options,
  transport: Transport,
): Promise<() => Promise<void>> {
  const server = new McpServer({ name: 'unproven', version: options.version }, { instructions });
  let opened: Promise<CheckedFolder> | undefined;
  // Calls run one at a time, since they share the loaded project, and a check during a run would see half its reports.
  let last: Promise<unknown> = Promise.resolve();
  // An agent must not excuse its own findings, so it gets the review tools only with `--allow-reviews`.
  const tools: Tool[] = [prove, check, explain, run, retest, tryTool, ...(options.allowsReviews ? [mark, allow] : [])];
  for (const tool of tools) {
    const { name, description, effect } = tool;
    const annotations = { readOnlyHint: effect === 'reads', destructiveHint: false, openWorldHint: effect === 'runs' };
    const described = { description, annotations, inputSchema: z.strictObject(tool.input), outputSchema: tool.output };
    server.registerTool(name, described, async (input, { signal, sendNotification, _meta }) => {
      const answering = last.then(async () => {
        const folder = await (opened ??= projectOf(started, server));
        signal.throwIfAborted();
        return tool.call(input, { folder, signal, onProgress: progressTo(_meta?.progressToken, sendNotification) });
      });
      last = answering.catch(() => undefined);
      const answer = await answering;
      if ('refused' in answer) return { isError: true, content: [{ type: 'text', text: answer.refused }] };
      return { content: [{ type: 'text', text: answer.text }], structuredContent: { ...answer.data } };
    });
  }
  await server.connect(transport);
  return async () => {
    await server.close();
    await last;
    await stopRunners();
  };
}

/** Some clients start the server elsewhere, and name the project among their roots. */
async function projectOf(started: CheckedFolder, { server }: McpServer): Promise<CheckedFolder> {
  const listing = server.getClientCapabilities()?.roots ? server.listRoots(undefined, { timeout: 5000 }) : null;
  const { roots = [] } = (await listing?.catch(() => null)) ?? {};
  const named = roots.flatMap(({ uri }) => (uri.startsWith('file:') && started.beside(fileURLToPath(uri))) || []);
  const isInside = ({ path }: CheckedFolder): boolean => isWithin(normalisePath(path), normalisePath(started.path));
  const folder = named.some(isInside) ? started : (named.find(({ isProject }) => isProject) ?? named[0] ?? started);
  folder.serveAgent();
  return folder;
}

const progressMilliseconds = 250;

function progressTo(
  progressToken: string | number | undefined,
  send: (notification: ServerNotification) => Promise<void>,
): ToolCall['onProgress'] {
  let [progress, nextAt] = [0, 0];
  return (message) => {
    if (progressToken === undefined || performance.now() < nextAt) return;
    nextAt = performance.now() + progressMilliseconds;
    // Sending fails once the client has disconnected, which is harmless.
    send({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } }).catch(
      () => undefined,
    );
  };
}
