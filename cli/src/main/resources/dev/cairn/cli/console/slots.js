// The map: a lane for each node, with its replicas where their slots lie.
import {byId, count, html, size, table} from './dom.js';

const SLOTS = 16384;

export function showSlots(cluster) {
  const axis = [0, 0.25, 0.5, 0.75, 1].map(part => html('small', {}, count(Math.min(part * SLOTS, SLOTS - 1))));
  byId('slots').replaceChildren(
    ...cluster.nodes.map(node => lane(node, cluster)),
    html('div', {class: 'lane'}, html('small', {}, 'slot'), html('div', {class: 'axis'}, ...axis)));
  const moves = cluster.operations.map(work => [
    work.action, work.step, work.totalBytes ? `${size(work.copiedBytes)} of ${size(work.totalBytes)}` : null, work.reason]);
  byId('moves').replaceChildren(table(['Under way', 'Step', 'Copied', 'Why'], moves, ''));
}

function lane(node, cluster) {
  const facts = [node.address, node.zone, node.up && size(node.bytes)].filter(Boolean).join(' · ');
  const role = node.state !== 'up' ? node.state : node.id === cluster.placementDriver.leader ? 'placement driver' : '';
  return html('div', {class: 'lane', id: `node-${node.id}`},
    html('div', {class: node.up ? '' : 'down'},
      html('b', {}, `Node ${node.id}`), role && ` · ${role}`, html('small', {}, facts)),
    html('div', {class: 'track'}, ...cluster.shards.flatMap(shard => replica(node, shard, cluster.operations))));
}

function replica(node, shard, operations) {
  const move = operations.find(work => work.shard === shard.id && work.to === node.id);
  if (!move && !shard.replicas.includes(node.id)) {
    return [];
  }
  const kind = move ? 'incoming'
    : shard.leader === node.id ? 'leader'
    : shard.lagging.includes(node.id) ? 'lagging' : 'follower';
  const done = move && `${Math.floor(100 * move.copiedBytes / (move.totalBytes || 1))}%`;
  const [first, last] = shard.slots;
  const cell = html('div', {class: `replica ${kind}`, title: `Shard ${shard.id}, ${kind}: slots ${first}-${last}, ${size(shard.bytes)}`},
    `shard ${shard.id}${move ? ` · ${done}` : ''}`);
  cell.style.left = `${100 * first / SLOTS}%`;
  cell.style.width = `${100 * (last - first + 1) / SLOTS}%`;
  cell.style.setProperty('--done', done ?? '');
  return [cell];
}
