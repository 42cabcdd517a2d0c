import { stryker } from './stryker/tool';
import type { MutationTool } from './tool';

export const tools: readonly MutationTool[] = [stryker];

/** Undefined for a producer whose reports we only read. */
export function toolOf(id: string): MutationTool | undefined {
  return tools.find((tool) => tool.id === id);
}
