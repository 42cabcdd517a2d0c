import { setFlagsFromString } from 'node:v8';

/** Most objects read from a report stay alive. Copying them while V8's young generation grows slowly takes a tenth of a run. */
export function growYoungHeapQuickly(): void {
  setFlagsFromString('--semi-space-growth-factor=16');
}

/** A scan ends too soon to gain from V8's inlining, which takes a quarter of its CPU time. */
export function compileQuickly(): void {
  setFlagsFromString('--no-turbo-inlining');
}
