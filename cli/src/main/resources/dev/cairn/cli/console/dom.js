// Builds the page. Strings only ever become text nodes or attribute values, never markup.

export const byId = id => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const note = text => html('p', {class: 'note'}, text);

export function table(headings, rows, whenEmpty) {
  const row = (tag, cells) => html('tr', {}, ...cells.map(cell => html(tag, {}, cell ?? '–')));
  return rows.length === 0
    ? note(whenEmpty)
    : html('table', {}, row('th', headings), ...rows.map(cells => row('td', cells)));
}

export const count = number => Math.round(number).toLocaleString('en');

export function size(bytes) {
  const power = Math.max(1, Math.min(4, Math.floor(Math.log2(bytes) / 10)));
  return `${(bytes / 1024 ** power).toFixed(1)} ${'KMGT'[power - 1]}iB`;
}

export const duration = seconds =>
  seconds >= 1 ? `${+seconds.toFixed(1)} s` : `${+(seconds * 1000).toPrecision(3)} ms`;

function fill(element, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  element.append(...children);
  return element;
}
