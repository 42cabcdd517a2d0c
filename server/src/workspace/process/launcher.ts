// The command's entry point. It starts the program with the code that V8 compiled for the same command last time.
import { join } from 'node:path';
import { Cache } from '../history/cache';
import { runCompiled } from './code-cache';
import { compileQuickly, growYoungHeapQuickly } from './heap';

/** A digest of `main.js`, which the build fills in. */
declare const UNPROVEN_PROGRAM: string;

growYoungHeapQuickly();
if (process.argv.includes('--scan-only')) compileQuickly();
const keep = runCompiled(join(__dirname, 'main.js'), UNPROVEN_PROGRAM, new Cache(__dirname), process.argv.slice(2));
// A server may be killed instead of exiting.
setTimeout(keep, 5000).unref();
process.on('exit', keep);
