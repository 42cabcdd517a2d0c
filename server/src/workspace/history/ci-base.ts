import { readJsonFile } from '../disk/text-files';

interface GitHubEvent {
  readonly before?: string;
  readonly merge_group?: { readonly base_sha?: string };
  readonly ref?: string;
  readonly repository?: { readonly default_branch?: string };
}

/** What GitHub or GitLab says that this pull request, push or merge queue is to be compared with. */
export function baseOfCi(env: NodeJS.ProcessEnv): string | undefined {
  const event = (readJsonFile(env.GITHUB_EVENT_PATH ?? '') ?? {}) as GitHubEvent;
  // A push to any other branch is judged as the pull request that it will become.
  const isOnDefault = (branch = '', usual = branch): boolean =>
    branch.replace('refs/heads/', '') === usual.replace('refs/heads/', '');
  const usual = event.repository?.default_branch ?? env.CI_DEFAULT_BRANCH;
  return [
    env.GITHUB_BASE_REF && `origin/${env.GITHUB_BASE_REF}`,
    event.merge_group?.base_sha,
    isOnDefault(event.ref, event.repository?.default_branch) ? event.before : undefined,
    env.CI_MERGE_REQUEST_DIFF_BASE_SHA,
    isOnDefault(env.CI_COMMIT_BRANCH, env.CI_DEFAULT_BRANCH) ? env.CI_COMMIT_BEFORE_SHA : undefined,
    // Naming the default branch makes a shallow checkout that lacks it fail, instead of being compared with itself.
    usual && `origin/${usual}`,
    // On the first push of a branch, the previous commit is given as all zeros.
  ].find((ref) => ref !== undefined && !/^0*$/.test(ref));
}
