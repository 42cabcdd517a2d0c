declare const UNPROVEN_VERSION: string | undefined;

/** The build puts the manifest's version here. */
export const version = typeof UNPROVEN_VERSION === 'string' ? UNPROVEN_VERSION : '0.0.0';
