package dev.cairn.store.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.SubRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * What the commands mean, in plain maps. It knows nothing of versions but whether one is expected.
 */
final class Model {
  /** A key or sub-key. A key has a value or has sub-keys. */
  record Node(String value, long expiresAt, boolean hidden, NavigableMap<String, Node> subKeys) {
    Node expiring(long at) {
      return new Node(value, at, hidden, subKeys);
    }
  }

  NavigableMap<String, Node> keys = new TreeMap<>();
  long now;

  /** Whether the last write deleted a key's last sub-key, beside any that wait for a sweep. */
  boolean lostLastSubKey;

  /** Drops what has expired, and says whether a key was left with no sub-keys by that. */
  boolean advanceTo(long time) {
    now = time;
    keys.values().removeIf(this::isExpired);
    keys.values().stream()
        .filter(node -> node.subKeys != null)
        .forEach(node -> node.subKeys.values().removeIf(this::isExpired));
    return keys.values().removeIf(node -> node.subKeys != null && node.subKeys.isEmpty());
  }

  /** The result in a few words. A positive expected version is right unless it is 1. */
  String apply(Write write) {
    NavigableMap<String, Node> before = copy();
    lostLastSubKey = false;
    String result = write instanceof Write.Batch batch ? batch(batch) : step(write);
    if (isFailure(result)) {
      keys = before;
    }
    return result;
  }

  long bytes() {
    return keys.entrySet().stream()
        .mapToLong(key ->
            key.getKey().length()
                + (key.getValue().subKeys == null
                    ? key.getValue().value.length()
                    : key.getValue().subKeys.entrySet().stream()
                        .mapToLong(
                            sub -> (long) sub.getKey().length() + sub.getValue().value.length())
                        .sum()))
        .sum();
  }

  static String text(byte[] bytes) {
    return bytes == null ? null : new String(bytes, ISO_8859_1);
  }

  private String batch(Write.Batch batch) {
    List<String> results = new ArrayList<>();
    for (Write each : batch.steps()) {
      String result = step(each);
      results.add(result);
      if (isFailure(result)) {
        return result.startsWith("refused") ? result : "aborted " + results;
      }
    }
    return "applied " + results;
  }

  private static boolean isFailure(String result) {
    return result.matches("(?s)(refused|aborted|conflict|stays).*");
  }

  private String step(Write write) {
    String key = text(write.key());
    if (write.subKey() == null && !(write instanceof Write.DeleteRange)) {
      return step(write, keys, key);
    }
    Node parent = keys.get(key);
    if (parent != null && !parent.hidden && parent.subKeys == null) {
      return "refused HAS_VALUE";
    }
    boolean fresh = parent == null || parent.hidden;
    NavigableMap<String, Node> subKeys = fresh ? new TreeMap<>() : parent.subKeys;
    String result =
        write instanceof Write.DeleteRange range
            ? deleteRange(range.range(), subKeys)
            : step(write, subKeys, text(write.subKey()));
    if (fresh && !subKeys.isEmpty()) {
      keys.put(key, new Node(null, 0, false, subKeys));
    } else if (!fresh && subKeys.isEmpty()) {
      keys.remove(key);
      lostLastSubKey = true;
    }
    return result;
  }

  private String step(Write write, Map<String, Node> map, String name) {
    Node live = Optional.ofNullable(map.get(name)).filter(node -> !node.hidden).orElse(null);
    return switch (write) {
      case Write.Put put ->
          meets(live, put.expectedVersion())
              ? set(map, name, text(put.value()), resolve(put.expiry(), live))
              : "conflict";
      case Write.Delete delete ->
          !meets(live, delete.expectedVersion())
              ? "conflict"
              : map.remove(name) == null ? "missing" : "written";
      case Write.Expire expire ->
          live == null || map.put(name, live.expiring(resolve(expire.expiry(), live))) == null
              ? "missing"
              : "written";
      case Write.Check check
          when check.expectedValue() == null || !meets(live, check.expectedVersion()) ->
          meets(live, check.expectedVersion()) ? "missing" : "conflict";
      default ->
          live != null && live.subKeys != null
              ? "refused HAS_SUB_KEYS"
              : onValue(write, map, name, live);
    };
  }

  private String onValue(Write write, Map<String, Node> map, String name, Node live) {
    String found = live == null ? "missing" : "found " + live.value;
    if (write instanceof Write.Check check) {
      return found.equals("found " + text(check.expectedValue())) ? "missing" : "conflict";
    } else if (write instanceof Write.Swap swap) {
      set(map, name, text(swap.value()), resolve(swap.expiry(), live));
      return found;
    } else if (write instanceof Write.Append append) {
      String longer = (live == null ? "" : live.value) + text(append.suffix());
      set(map, name, longer, resolve(new Expiry.Keep(), live));
      return "counted " + longer.length();
    } else if (write instanceof Write.Add add) {
      if (live != null && !live.value.matches("0|[1-9][0-9]{0,17}")) {
        return "refused NOT_A_NUMBER";
      }
      long sum = (live == null ? add.initial() : Long.parseLong(live.value)) + add.delta();
      if (sum < add.min() || sum > add.max()) {
        return "stays " + (sum - add.delta());
      }
      set(map, name, Long.toString(sum), resolve(add.expiry(), live));
      return "counted " + sum;
    } else if (live == null) {
      return found;
    }
    map.put(
        name,
        write instanceof Write.Touch touch
            ? live.expiring(resolve(touch.expiry(), live))
            : new Node(live.value, live.expiresAt, true, null));
    return write instanceof Write.Touch ? found : "written";
  }

  private static String deleteRange(SubRange range, NavigableMap<String, Node> subKeys) {
    int before = subKeys.size();
    subKeys.keySet().removeIf(name -> within(range, name));
    return "counted " + (before - subKeys.size());
  }

  static boolean within(SubRange range, String name) {
    return (range.from() == null || name.compareTo(text(range.from())) >= 0)
        && (range.before() == null || name.compareTo(text(range.before())) < 0);
  }

  private static String set(Map<String, Node> map, String name, String value, long expiresAt) {
    map.put(name, new Node(value, expiresAt, false, null));
    return "written";
  }

  private static boolean meets(Node live, long expected) {
    return expected == Write.ANY
        || (expected == Write.ABSENT ? live == null : live != null && expected != 1);
  }

  private long resolve(Expiry expiry, Node live) {
    if (expiry instanceof Expiry.After after) {
      return now + after.millis();
    }
    return expiry instanceof Expiry.At at
        ? at.epochMillis()
        : expiry != null && live != null ? live.expiresAt : 0;
  }

  private boolean isExpired(Node node) {
    return node.expiresAt != 0 && node.expiresAt <= now;
  }

  private NavigableMap<String, Node> copy() {
    NavigableMap<String, Node> copy = new TreeMap<>(keys);
    copy.replaceAll((_, node) ->
        node.subKeys == null
            ? node
            : new Node(null, node.expiresAt, false, new TreeMap<>(node.subKeys)));
    return copy;
  }
}
