// The command's entry point. It starts the program with the code that V8 compiled for the same command last time.
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Cache } from '../history/cache';
import { runCompiled } from './code-cache';

/** A digest of `main.js`, which the build fills in. */
declare const UNPROVEN_PROGRAM: string;

// Most objects read from a report stay alive. Copying them while V8's young generation grows slowly takes a tenth of a run.
setFlagsFromString('--semi-space-growth-factor=16');
// A scan ends too soon to gain from V8's inlining, which takes a quarter of its CPU time.
if (process.argv.includes('--scan-only')) setFlagsFromString('--no-turbo-inlining');
// V8 gives a mostly idle heap so little room that every tenth keystroke in a long file would start a full collection.
if (process.argv.includes('lsp')) setFlagsFromString('--heap-growing-percent=100');

const keep = runCompiled(join(__dirname, 'main.js'), UNPROVEN_PROGRAM, new Cache(__dirname), process.argv.slice(2));
// A server may be killed instead of exiting.
setTimeout(keep, 5000).unref();
process.on('exit', keep);
