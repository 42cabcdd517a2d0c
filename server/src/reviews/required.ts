import { fnmatch } from '../base/wildcard';

/** Each value is a comma list of components, patterns, families (`oci` takes in `oci:docker`) or `all`. */
export function requiredBy(values: readonly string[]): (component: string) => boolean {
  const matchers = values
    .flatMap((value) => value.split(/,(?![^[]*\])/))
    .map((name) => name.trim())
    .flatMap((name) => (name === 'all' ? ['*'] : [name, `${name}:*`]))
    .map((pattern) => fnmatch(pattern));
  return (component) => matchers.some((matches) => matches(component));
}
