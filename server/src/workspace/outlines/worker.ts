// The program of each thread in `WorkerPool`. The build bundles it as `dist/outline-worker.js`.
import { type MessagePort, workerData } from 'node:worker_threads';
import { SourceText } from '../../base/source-text';
import { createSyntax } from '../disk/grammars';
import type { JobMessage } from './worker-pool';

const port = workerData as MessagePort;
const syntax = createSyntax();
let answered: Promise<unknown> = Promise.resolve();

port.on('message', ({ file, text, extent }: JobMessage) => {
  answered = answered
    .then(() => syntax.outline(file, new SourceText(text), extent))
    .catch(() => null)
    .then((outline) => port.postMessage(outline));
});
