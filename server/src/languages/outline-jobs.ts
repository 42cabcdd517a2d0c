import type { SourceText } from '../base/source-text';
import type { FileOutline } from './language';

/** One outline to be read. It depends on nothing else, so it may be read in another thread, or kept for another run. */
export interface OutlineJob {
  readonly file: string;
  readonly text: SourceText;
  /**
   * `skips` has every construct, but only some of the tests and functions: one test at least in each scope that has any.
   * Those and the scopes may end early. `digests` is the whole, with the digests of its functions and tests.
   */
  readonly extent: 'whole' | 'skips' | 'digests';
}

export interface OutlineStore {
  get(job: OutlineJob): FileOutline | null;
  set(job: OutlineJob, outline: FileOutline): void;
}

/** Reads outlines in worker threads, ahead of the thread that will ask for them. */
export interface OutlinePool {
  offer(job: OutlineJob): void;
  /** Null if no worker has started the job, which is then dropped. Resolves to null if the worker failed. */
  take(job: OutlineJob): Promise<FileOutline | null> | null;
}
