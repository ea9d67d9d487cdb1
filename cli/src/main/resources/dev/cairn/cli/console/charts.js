// Turns the nodes' running totals into rates and percentiles, and draws the last two minutes.
import {byId, count, duration, svg} from './dom.js';

const KINDS = ['reads', 'writes'];
const MIN_SPAN_MILLIS = 20_000;
const MAX_SPAN_MILLIS = 120_000;
const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [580, 150, 56, 8, 130];
const compact = new Intl.NumberFormat('en', {notation: 'compact'});

let before = new Map();
let samples = [];

export function showTraffic({bounds, nodes}) {
  const pairs = nodes.map(node => [node, before.get(node.id)]).filter(([now, then]) => now.millis > then?.millis);
  before = new Map(nodes.map(node => [node.id, node]));
  if (pairs.length === 0) {
    return;
  }
  const sample = {at: performance.now()};
  for (const kind of KINDS) {
    // A node that has restarted counts from zero again.
    const buckets = [...bounds, Infinity].map((_, i) =>
      sum(pairs.map(([now, then]) => Math.max(0, now[kind][i] - then[kind][i]) * 1000 / (now.millis - then.millis))));
    sample[kind] = {rate: sum(buckets), p99: percentile(0.99, buckets, bounds)};
    byId(kind).textContent = count(sum(buckets));
  }
  samples = [...samples.filter(old => sample.at - old.at <= MAX_SPAN_MILLIS), sample];
  draw('throughput', 'rate', 10, compact.format);
  draw('latency', 'p99', 0.001, duration);
}

const sum = numbers => numbers.reduce((a, b) => a + b, 0);

function percentile(fraction, buckets, bounds) {
  let left = fraction * sum(buckets);
  for (const [i, upper] of bounds.entries()) {
    if (left <= buckets[i]) {
      const lower = bounds[i - 1] ?? 0;
      return lower + (upper - lower) * (left / buckets[i] || 0);
    }
    left -= buckets[i];
  }
  return bounds.at(-1);
}

function draw(id, measure, least, format) {
  const highest = Math.max(least, ...samples.flatMap(sample => KINDS.map(kind => sample[kind][measure])));
  const magnitude = 10 ** Math.floor(Math.log10(highest));
  const top = [1, 2, 3, 4, 6, 8, 10].map(step => step * magnitude).find(round => round >= highest);
  const end = samples.at(-1).at;
  const span = Math.max(MIN_SPAN_MILLIS, end - samples[0].at);
  const x = at => WIDTH - (end - at) / span * (WIDTH - LEFT);
  const y = value => BOTTOM - value / top * (BOTTOM - TOP);
  const grid = [0, top / 2, top].flatMap(value => [
    svg('line', {x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value)}),
    svg('text', {x: LEFT - 8, y: y(value) + 4, 'text-anchor': 'end'}, format(value))]);
  const lines = KINDS.map(kind => {
    const points = samples.map(sample => `${x(sample.at)},${y(sample[kind][measure])}`).join(' ');
    return svg('g', {class: kind},
      svg('polygon', {points: `${x(samples[0].at)},${BOTTOM} ${points} ${WIDTH},${BOTTOM}`}),
      svg('polyline', {points}));
  });
  byId(id).replaceChildren(svg('svg', {viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', 'aria-label': id},
    ...grid, ...lines,
    svg('text', {x: LEFT, y: HEIGHT - 2}, `${Math.round(span / 1000)} s ago`),
    svg('text', {x: WIDTH, y: HEIGHT - 2, 'text-anchor': 'end'}, 'now')));
}
