import { onTestFinished } from 'vitest';
import { defaultSettings } from '../../server/src/lsp/settings';
import { hoverAt } from '../../server/src/present/hover/hover';
import { keyOf, type Row } from '../../server/src/present/tree/rows';
import { rowsUnder } from '../../server/src/present/tree/tree';
import { LiveFolder } from '../../server/src/service/live-folder';

const quiet = async () => {};

/** A folder opened as an editor opens it, but in this process. */
export async function openLive(folder: string, settings = {}) {
  const live = new LiveFolder(folder, {
    onAnalysis: quiet,
    onVerdict: quiet,
    onProgress() {},
    onPolling() {},
    onError(error) {
      throw error;
    },
  });
  onTestFinished(() => live.close());
  live.configure(settings);
  await live.settled();
  return {
    live,
    /** The rows of a view under the row that these labels lead to. */
    rows: async (labels: string[] = [], { kinds = null, view = 'findings' } = {}) => {
      const viewed = live.viewed('root', await live.settled());
      let rows: Row[] = await rowsUnder(keyOf(view), viewed, kinds);
      for (const label of labels) rows = await rowsUnder(rows.find((row) => row.label === label).key, viewed, kinds);
      return rows;
    },
    /** The hover's Markdown where `code` first stands in a file. */
    hover: async (file: string, code: string, { show = {}, commands = true, showsProblems = false } = {}) => {
      const view = await live.view(file);
      const { text } = view.result;
      const display = { ...defaultSettings, show: { ...defaultSettings.show, ...show } };
      const links = {
        action: commands ? (action) => `do:${action}` : null,
        showsProblems,
        place: (path, line) => `${path}#${line}`,
      };
      return (await hoverAt(view, text.positionAt(text.text.indexOf(code)), display, links))?.markdown ?? null;
    },
  };
}
