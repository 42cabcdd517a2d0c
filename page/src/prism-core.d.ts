/** The package's main file brings plug-ins that rewrite the page. */
declare module 'prismjs/components/prism-core.js' {
  export { default } from 'prismjs';
}
