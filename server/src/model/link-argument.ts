// VS Code decodes the query of a `command:` link twice, which changes any argument with a `%` in it, such as a folder's
// URI. So an argument travels in an alphabet that no decoding changes.
const prefix = 'base64url-';

export function linkArgument(value: unknown): string {
  return prefix + Buffer.from(JSON.stringify(value)).toString('base64url');
}

/** What `linkArgument` was given. Any other value is returned as it is. */
export function fromLinkArgument(given: unknown): unknown {
  if (typeof given !== 'string' || !given.startsWith(prefix)) return given;
  return JSON.parse(Buffer.from(given.slice(prefix.length), 'base64url').toString());
}
