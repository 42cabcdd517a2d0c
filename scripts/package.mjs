// Writes unproven.vsix.
import { join } from 'node:path';
import { repository } from './lib/dependencies.mjs';
import { packageExtension } from './lib/vsix.mjs';

const size = packageExtension(join(repository, 'unproven.vsix'));
console.log(
  `Wrote unproven.vsix (${(size / 1e6).toFixed(2)} MB). Install it with: code --install-extension unproven.vsix`,
);
