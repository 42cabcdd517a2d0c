/** A file's text. The build and the tests both understand this suffix. */
declare module '*?raw' {
  const text: string;
  export default text;
}

/** A program for the browser, with all that it imports, as text. */
declare module '*?bundle' {
  const text: string;
  export default text;
}
