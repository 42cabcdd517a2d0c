import { setFlagsFromString } from 'node:v8';

/** Most of what is read from a report is kept, and copying it through a young heap that grows slowly is a tenth of a run. */
export function growYoungHeapQuickly(): void {
  setFlagsFromString('--semi-space-growth-factor=16');
}

/** A scan is over too soon to repay the compiler's inlining, which takes a quarter of its processor time. */
export function compileQuickly(): void {
  setFlagsFromString('--no-turbo-inlining');
}
