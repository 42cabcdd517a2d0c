/** Runs in the page. Reads the marks of an editor group off the screen, as line numbers by the mark's name. */
export function readMarks(group) {
  const numbers = [...group.querySelectorAll('.margin-view-overlays .line-numbers')].map((element) => ({
    line: Number(element.textContent),
    box: element.parentElement.getBoundingClientRect(),
  }));
  const marks = {};
  const add = (name, element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const middle = (top + bottom) / 2;
    const line = numbers.find(({ box }) => box.top <= middle && middle < box.bottom)?.line;
    if (line) marks[name] = [...new Set([...(marks[name] ?? []), line])].sort((a, b) => a - b);
  };

  for (const element of group.querySelectorAll('.glyph-margin-widgets > div')) {
    const encoded = /base64,([^"')]+)/.exec(decodeURIComponent(getComputedStyle(element).backgroundImage))?.[1];
    if (!encoded) continue;
    const svg = new DOMParser().parseFromString(atob(encoded), 'image/svg+xml').documentElement;
    add(`${svg.hasAttribute('opacity') ? 'outdated ' : ''}${svg.id}`, element);
  }

  const colourOf = (name) => {
    const probe = group.appendChild(document.createElement('span'));
    probe.style.color = `var(--vscode-unproven-${name})`;
    const { color } = getComputedStyle(probe);
    probe.remove();
    return color;
  };
  const names = ['uncovered', 'partialBranch', 'covered', 'survivor', 'skip', 'reviewed', 'outdated'];
  const colours = names.map((name) => [name, colourOf(name)]);
  for (const element of group.querySelectorAll('.view-overlays [class*="TextEditorDecorationType"]')) {
    const style = getComputedStyle(element);
    const name = colours.find(([, colour]) => colour === style.borderLeftColor)?.[0];
    if (name && style.borderLeftWidth !== '0px')
      add(`${name} ${style.borderTopWidth === '0px' ? 'bar' : 'frame'}`, element);
  }

  for (const severity of ['error', 'warning', 'info']) {
    for (const element of group.querySelectorAll(`.squiggly-${severity}`)) add(severity, element);
  }
  for (const element of group.querySelectorAll('.view-line [class*="TextEditorDecorationType"]')) {
    const { content } = getComputedStyle(element, '::after');
    if (content.startsWith('"')) add(`note ${JSON.parse(content).replaceAll('\u00a0', ' ')}`, element);
  }
  return marks;
}
