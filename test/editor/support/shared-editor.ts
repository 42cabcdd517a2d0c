import build from '../../support/build-once';
import { startEditor } from './launch.mjs';

/** Vitest's global set-up: one editor installation, and for code-server one server, for all the test files. */
export default async function shareEditor(project) {
  const { editor, stop } = await startEditor();
  // Packaging has built the command otherwise. Neovim needs it either way.
  if (!editor) build();
  project.provide('editor', editor);
  return stop;
}
