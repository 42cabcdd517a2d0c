// What each row is compared with. Run as `node baselines.mjs NAME FILE`; prints the time of the work and what it found.
import { createReadStream, readFileSync } from 'node:fs';

const baselines = {
  async 'lcov-parse'(file) {
    const { default: parse } = await import('lcov-parse');
    return () =>
      new Promise((resolve, reject) => {
        parse(file, (error, files) =>
          error ? reject(error) : resolve(files.reduce((total, { lines }) => total + lines.details.length, 0)),
        );
      });
  },
  async saxes(file) {
    const { SaxesParser } = await import('saxes');
    return async () => {
      const parser = new SaxesParser();
      let found = 0;
      parser.on('opentag', ({ name }) => {
        if (name === 'line' || name === 'testcase') found++;
      });
      for await (const chunk of createReadStream(file, 'utf8')) parser.write(chunk);
      parser.close();
      return found;
    };
  },
  async metrics(file) {
    const { calculateMutationTestMetrics } = await import('mutation-testing-metrics');
    return () =>
      calculateMutationTestMetrics(JSON.parse(readFileSync(file, 'utf8'))).systemUnderTestMetrics.metrics
        .totalUndetected;
  },
};

const work = await baselines[process.argv[2]](process.argv[3]);
const start = performance.now();
const found = await work();
console.log(JSON.stringify({ workMs: performance.now() - start, found }));
