// npm runs this before packing, and when it installs from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { repository } from './lib/dependencies.mjs';

await import('./build.mjs');
undoLinkToTemporaryClone();

/**
 * For `npm install --global git+…`, npm runs a second install inside a temporary clone. That one inherits `--global`,
 * and replaces the folder that is about to receive the package with a link to the clone. The clone is then deleted,
 * and the command with it. This puts the folder back once the inner install, which sets `_PACOTE_NO_PREPARE_`, is over.
 */
function undoLinkToTemporaryClone() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: inInnerInstall } = process.env;
  if (!prefix || inInnerInstall || !basename(repository).startsWith('git-clone')) return;
  const target = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'unproven');
  if (!existsSync(target) || !lstatSync(target).isSymbolicLink()) return;
  if (realpathSync(target) !== realpathSync(repository)) return;
  unlinkSync(target);
  mkdirSync(target);
}
