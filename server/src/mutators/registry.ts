import { cargoMutants } from './cargo-mutants/tool';
import { gremlins } from './gremlins/tool';
import { mutmut } from './mutmut/tool';
import { own } from './own/tool';
import { pit } from './pit/tool';
import { stryker } from './stryker/tool';
import type { MutationTool } from './tool';

export const tools: readonly MutationTool[] = [stryker, cargoMutants, mutmut, gremlins, pit, own];

/** Undefined for a producer whose reports we only read. */
export function toolOf(id: string): MutationTool | undefined {
  return tools.find((tool) => tool.id === id);
}
