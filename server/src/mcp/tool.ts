import type { ZodObject, ZodRawShape, infer as Infer } from 'zod';
import type { Refusal } from '../model/plan';
import type { CheckedFolder } from '../service/checked-folder';

export interface ToolCall {
  readonly folder: CheckedFolder;
  readonly signal: AbortSignal;
  readonly onProgress: (message: string) => void;
}

/** `text` is for a model to read, and `data` fits the tool's `output`. */
export type ToolAnswer = { readonly text: string; readonly data: object } | Refusal;

export interface Tool<Input extends ZodRawShape = ZodRawShape> {
  readonly name: string;
  readonly description: string;
  /** `runs` starts the project's own tools, and `writes` edits its files. */
  readonly effect: 'reads' | 'runs' | 'writes';
  readonly input: Input;
  readonly output: ZodRawShape;
  call(input: Infer<ZodObject<Input>>, call: ToolCall): Promise<ToolAnswer>;
}

/** An identity function that lets TypeScript infer the argument of `call` from the `input` schema. */
export function tool<Input extends ZodRawShape>(described: Tool<Input>): Tool {
  return described;
}
