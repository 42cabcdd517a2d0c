import type { MutationTool } from '../tool';
import { runPit } from './run';

/** PIT can exclude only whole classes or methods, so it has no `mechanism`. */
export const pit: MutationTool = {
  id: 'pit',
  name: 'PIT',
  timeoutSetting: '`timeoutConstant` or `timeoutFactor` in its configuration',
  mechanism: null,
  runner: runPit,
  causes: [
    [
      /Unsupported class file|minion exited abnormally/i,
      'this release of PIT does not know the Java or the JUnit of the project. Update PIT and its JUnit plug-in.',
    ],
    [
      /^/,
      "it runs the tests in its own order, and without the build's settings for them, such as system properties and excludes.",
    ],
  ],
};
