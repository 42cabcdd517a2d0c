import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { expectAgreement, otherProducers } from '../support/other-producers';
import { runRealTools } from './real-runs';

test.for(otherProducers)('`unproven check` agrees with what the tools print for %s', async (project, context) => {
  const folder = runRealTools(context, project);
  rmSync(join(folder, 'reference/aborted.trx'), { force: true });
  await expectAgreement(project, folder);
});
