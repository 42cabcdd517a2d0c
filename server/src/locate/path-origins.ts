// What a path that names no file of the project says about where it came from.

const dependencyFolder =
  /^\/usr\/(?:local\/)?(?:lib|lib64|include|share|go)\/|^\/rustc\/|(?:^|\/)(?:node_modules|\.cargo\/(?:registry|git)|\.rustup|pkg\/mod)\//;
const generatedName =
  /(?:^|\/)(?:generated(?:-[\w-]+)?|__generated__|target|build|dist|out)\/|[._](?:pb|pb2|gen|generated)\.\w+$/;

/** `site-packages` is not among these, since the project's own package is often installed there to be tested. */
export function isDependency(path: string): boolean {
  return dependencyFolder.test(path);
}

export function looksGenerated(path: string): boolean {
  return generatedName.test(path);
}

/** The names that the source of a compiled JavaScript file may have. */
export function sourceTwinsOf(path: string): string[] {
  const [, stem, letter] = /^(.*)\.([cm]?)js$/.exec(path) ?? [];
  return stem === undefined ? [] : [`${stem}.${letter}ts`, `${stem}.tsx`];
}
