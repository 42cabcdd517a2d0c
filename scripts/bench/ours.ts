// Our side of the rows that measure one piece of work. Bundled, then run as `node ours.cjs NAME PATH`.
import { dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { readReport } from '../../server/src/formats/read-report';
import { pauseEvery } from '../../server/src/workspace/process/pauses';
import { Project } from '../../server/src/workspace/project';
import { reportSource } from '../../server/src/workspace/disk/report-source';
import { Root } from '../../server/src/workspace/disk/root';

const works = {
  async read(file: string) {
    const reading = { root: new Root(dirname(file)), pause: pauseEvery(100), statKeys: new Map(), onBytes() {} };
    const { facts } = await readReport(reportSource(file, reading));
    return facts.kind === 'tests'
      ? facts.tests.length
      : facts.files.reduce((total, { lines }) => total + lines.length, 0);
  },
  async findings(folder: string) {
    const project = new Project(folder);
    await project.refresh();
    return (await project.verdict()).findings.filter(({ outdated }) => !outdated).length;
  },
};

// As the command's launcher does.
setFlagsFromString('--semi-space-growth-factor=16');
const start = performance.now();
void works[process.argv[2]](process.argv[3]).then((found) =>
  console.log(JSON.stringify({ workMs: performance.now() - start, found })),
);
