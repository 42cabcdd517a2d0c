import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished } from 'vitest';

/** The SDK's own client. `call` gives a tool's typed answer, and throws its refusal. */
export async function agentOn(transport, roots?: string[]) {
  const client = new Client({ name: 'tests', version: '1' }, { capabilities: roots && { roots: {} } });
  if (roots)
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((path) => ({ uri: pathToFileURL(path).href })),
    }));
  await client.connect(transport);
  onTestFinished(() => client.close());
  // Once it has the list, the client checks each answer against the tool's schema.
  const names = (await client.listTools()).tools.map(({ name }) => name);
  const raw = (name, input = {}, options = {}) =>
    client.callTool({ name, arguments: input }, undefined, { timeout: 110_000, ...options });
  const call = async (name, input = {}, options = {}) => {
    const { isError, content, structuredContent } = await raw(name, input, options);
    if (isError) throw new Error(content[0].text);
    return structuredContent;
  };
  return { client, names, raw, call };
}
