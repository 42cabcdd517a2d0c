import { describe, expect, it } from 'vitest';
import { Debugging } from '../../../client/src/marks/debugging';

/** Plays the editor's events, and gives what was last drawn. */
function editor(active?: string) {
  const listeners = {};
  const on = (name) => (listener) => {
    listeners[name] = listener;
    return { dispose() {} };
  };
  const debug = {
    activeDebugSession: active && { id: active },
    onDidChangeActiveDebugSession: on('focus'),
    onDidStartDebugSession: on('start'),
    onDidTerminateDebugSession: on('end'),
  };
  const debugging = new Debugging(debug, () => {
    drawn = debugging.isOn();
  });
  let drawn = debugging.isOn();
  return (...events: string[]) => {
    for (const [name, id] of events.map((event) => event.split(' '))) {
      if (name === 'focus') debug.activeDebugSession = id && { id };
      listeners[name](id && { id });
    }
    return drawn;
  };
}

describe('debugging', () => {
  it('lasts until the last session ends', () => {
    const after = editor();
    expect(after()).toBe(false);
    expect(after('focus parent', 'start parent', 'start child', 'focus child')).toBe(true);
    expect(after('end child', 'focus parent')).toBe(true);
    expect(after('end parent', 'focus')).toBe(false);
  });

  it.each([
    [['end child', 'focus', 'focus parent', 'end parent']],
    [['end child', 'end parent', 'focus', 'focus parent']],
  ])('is over though the editor still names an ended session: %j', (events) => {
    expect(editor('child')(...events)).toBe(false);
  });

  it('counts a session from before activation, and its restart', () => {
    const after = editor('one');
    expect(after()).toBe(true);
    expect(after('end one')).toBe(false);
    expect(after('start one')).toBe(true);
  });
});
