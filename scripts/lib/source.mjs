import { spawnSync } from 'node:child_process';

/** The git URL and commit that this checkout can be had from again, as npm names them. Null for one that is only here. */
export function sourceOf(repository, env = process.env) {
  const git = (...args) => spawnSync('git', args, { cwd: repository, encoding: 'utf8' }).stdout?.trim() ?? '';
  const isPushed = git('rev-parse', '--show-prefix') === '' && git('branch', '--remotes', '--contains', 'HEAD') !== '';
  // npm builds a package that it fetches by a git URL without that repository's history.
  const given = isPushed
    ? `${git('remote', 'get-url', 'origin')}#${git('rev-parse', 'HEAD')}`
    : env.npm_package_resolved;
  const url = URL.parse((given ?? '').replace(/^git\+/, '').replace(/^[\w-]+@([\w.-]+):/, 'ssh://git@$1/'));
  if (url === null || !/^(?:https?|ssh):$/.test(url.protocol)) return null;
  // A CI job has no key, and a token in the URL must not be written into anyone's workflow.
  const host = url.protocol === 'ssh:' ? url.hostname : url.host;
  return `${url.hash === '' ? '' : 'git+'}https://${host}${url.pathname}${url.hash}`;
}
