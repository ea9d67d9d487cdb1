// Asks the node for each report in turn, and shows it. One that is slow holds up no other.
import {showTraffic} from './charts.js';
import {byId, count, duration, html, note, size, table} from './dom.js';
import {showSlots} from './slots.js';

const TIMEOUT_MILLIS = 15_000;
const MAX_HOT_KEYS = 5;

follow('cluster', 1000, showCluster, reason => showHealth('bad', 'No answer', [`This node cannot say how the cluster is: ${reason}.`], true));
follow('traffic', 1000, showTraffic, () => {});
fillIn('hot', 1000, hotKeys);
fillIn('namespaces', 5000, namespaces);
fillIn('links', 3000, links);

async function follow(report, pauseMillis, show, fail) {
  for (;;) {
    try {
      if (!document.hidden) {
        const url = new URL(`api/${report}`, location.origin + location.pathname);
        const response = await fetch(url, {signal: AbortSignal.timeout(TIMEOUT_MILLIS)});
        response.ok ? show(await response.json()) : fail((await response.text()).trim());
      }
    } catch (error) {
      fail(error.message);
    }
    await new Promise(resume => setTimeout(resume, pauseMillis));
  }
}

function fillIn(report, pauseMillis, render) {
  const put = content => byId(report).replaceChildren(content);
  follow(report, pauseMillis, answer => put(render(answer)), reason => put(note(`Not known now: ${reason}`)));
}

function showCluster(cluster) {
  const down = cluster.nodes.filter(node => !node.up);
  const leaderless = cluster.shards.filter(shard => shard.leader === null);
  byId('identity').textContent = `cluster ${cluster.clusterId} · seen from node ${cluster.self}`;
  showShare('nodes-up', cluster.nodes, down);
  showShare('shards-led', cluster.shards, leaderless);
  showSlots(cluster);
  const advice = [
    ...down.flatMap(node => [`Node ${node.id} is down. Start it, or if it is gone for good: `, html('code', {}, `cairn node remove ${node.id}`), ' ']),
    ...(leaderless.length ? [`No leader for shard ${leaderless.map(shard => shard.id).join(', ')}. `] : [])];
  if (cluster.healthy) {
    showHealth(cluster.balanced ? 'good' : 'busy', cluster.balanced ? 'Healthy' : 'Healthy, rebalancing', advice, false);
  } else if (down.length + leaderless.length === 0) {
    showHealth('busy', 'Replicas catching up', advice, false);
  } else {
    showHealth('bad', leaderless.length ? 'Partly unavailable' : 'Degraded', advice, false);
  }
}

function showShare(id, all, missing) {
  byId(id).textContent = `${all.length - missing.length} of ${all.length}`;
  byId(id).className = missing.length ? 'bad' : '';
}

function showHealth(mood, words, advice, stale) {
  byId('health').className = `pill ${mood}`;
  byId('health').textContent = words;
  byId('advice').hidden = advice.length === 0;
  byId('advice').replaceChildren(...advice);
  document.querySelector('main').classList.toggle('stale', stale);
}

function hotKeys({keys}) {
  const rows = keys.slice(0, MAX_HOT_KEYS).map(hot => {
    const key = hot.key ?? `base64:${hot.keyBase64}`;
    return [html('code', {title: key}, key), hot.namespace, count(hot.readsPerSecond), count(hot.writesPerSecond), hot.servedBy.join(', ')];
  });
  return table(['Key', 'Namespace', 'Reads/s', 'Writes/s', 'Served by'], rows, 'No key is hot.');
}

function namespaces({namespaces}) {
  byId('data').textContent = size(namespaces.reduce((bytes, each) => bytes + each.bytes, 0));
  const rows = namespaces.map(each => [
    each.name + (each.readOnly ? ' (read-only)' : ''),
    each.engine,
    each.bytes === null ? '?' : (each.bytesAreExact ? '' : '≈ ') + size(each.bytes),
    each.quota && size(each.quota),
    each.maxOps && count(each.maxOps)]);
  return table(['Name', 'Engine', 'Used', 'Quota', 'Max ops/s'], rows, '');
}

function links({links}) {
  const rows = links.flatMap(link => link.units.map(unit => {
    const flows = link.flows.filter(flow => flow.to === unit.clusterId);
    const known = flows.length > 0 && flows.every(flow => flow.lagSeconds !== null);
    const most = field => Math.max(...flows.map(flow => flow[field]));
    return [
      link.namespace, unit.addresses, html('span', {class: unit.state}, unit.state),
      unit.home.map(slots => slots.join('-')).join(', ') || null,
      known ? `${duration(most('lagSeconds'))}, ${size(most('lagBytes'))}` : null,
      flows.length ? count(most('uncopiedSlots')) : null];
  }));
  return table(['Namespace', 'Unit', 'State', 'Home of slots', 'Behind by', 'Slots to copy'], rows, 'No namespace is linked.');
}
