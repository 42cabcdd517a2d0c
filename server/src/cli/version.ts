declare const UNPROVEN_VERSION: string | undefined;

/** The build puts the manifest's version here. */
export const version = typeof UNPROVEN_VERSION === 'string' ? UNPROVEN_VERSION : '0.0.0';

declare const UNPROVEN_SOURCE: string | null | undefined;

/** Where this copy came from, as npm names it. Null when the build could not tell. */
export const source = typeof UNPROVEN_SOURCE === 'string' ? UNPROVEN_SOURCE : null;
