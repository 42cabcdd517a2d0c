/** A file's text. The build and the tests both understand this suffix. */
declare module '*?raw' {
  const text: string;
  export default text;
}
