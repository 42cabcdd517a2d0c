import type { TestContext } from 'vitest';

/**
 * The one way for a test to depend on an editor or an outside tool. When the component is missing, the test fails if
 * `UNPROVEN_REQUIRE` (comma-separated, or `all`) names it, and otherwise skips with a marker that our own gate reads.
 */
export function needComponent(context: TestContext, component: string, present: boolean, remedy: string) {
  if (present) return;
  const required = (process.env.UNPROVEN_REQUIRE ?? '').split(',');
  if (required.includes(component) || required.includes('all')) {
    throw new Error(`${component} is required here and is missing: ${remedy}`);
  }
  const marker = `UNPROVEN-SKIP component=${component} test=${context.task.name} reason=${remedy}`;
  console.warn(marker);
  context.skip(marker);
}
