package dev.cairn.store.command;

import dev.cairn.protocol.data.KeyType;
import dev.cairn.protocol.data.Result;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Kind;
import dev.cairn.store.engine.Overlay;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a key or sub-key holds, as stored: type (1 byte), version (8), expiry (8, or 0 for never),
 * value. A collection's value is its life, the number of its elements and their bytes, and then for
 * a hash the number of elements that expire and the latest expiry that one has had, and for others
 * the id of the next node and 0 (8 each).
 */
public record Item(byte[] stored) {
  /** By their codes, from 1. */
  private static final List<KeyType> TYPES =
      List.of(
          KeyType.STRING, KeyType.STRING, KeyType.HASH, KeyType.LIST, KeyType.SET, KeyType.ZSET);

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final byte STRING = 1;
  private static final byte HIDDEN = 2;
  private static final int HEADER_BYTES = 17;
  private static final int COLLECTION_BYTES = 5 * Long.BYTES;

  public static @Nullable Item from(byte @Nullable [] stored) {
    return stored == null || stored.length == 0 ? null : new Item(stored);
  }

  /** The expiry of a collection's element, which a tree's node does not have. */
  static long expiryOfElement(byte[] stored) {
    return stored[0] == STRING ? new Item(stored).expiresAtMillis() : 0;
  }

  public static Item string(byte[] value, long version, long expiresAtMillis) {
    return new Item(header(STRING, version, expiresAtMillis, value.length).put(value).array());
  }

  public static Item empty(KeyType type, long life) {
    return new Item(
        header((byte) (TYPES.indexOf(type) + 1), life, 0, COLLECTION_BYTES).putLong(life).array());
  }

  /** The same type and value. */
  public Item renewed(long version, long expiresAtMillis) {
    return new Item(
        ByteBuffer.wrap(stored.clone())
            .putLong(1, version)
            .putLong(1 + Long.BYTES, expiresAtMillis)
            .array());
  }

  /** A copy, which for a collection is in a life of its own. */
  public Item copied(long version) {
    Item copy = renewed(version, expiresAtMillis());
    if (isCollection()) {
      ByteBuffer.wrap(copy.stored).putLong(HEADER_BYTES, version);
    }
    return copy;
  }

  Item hidden(long version) {
    Item copy = renewed(version, expiresAtMillis());
    copy.stored[0] = HIDDEN;
    return copy;
  }

  /** The same hash, with one field in place of another. */
  Item withField(long version, int nameBytes, @Nullable Item old, @Nullable Item next) {
    Item hash = old == null ? this : counting(version, -1, nameBytes, old);
    return next == null ? hash : hash.counting(version, 1, nameBytes, next);
  }

  public Item withTrees(long version, long elements, long bytes, long nextNode) {
    return collection(version, elements, bytes, nextNode, 0);
  }

  boolean isWellFormed() {
    return stored.length >= HEADER_BYTES
        && stored[0] >= STRING
        && stored[0] <= TYPES.size()
        && (!isCollection() || stored.length == HEADER_BYTES + COLLECTION_BYTES);
  }

  public KeyType type() {
    return TYPES.get(stored[0] - 1);
  }

  public boolean isCollection() {
    return stored[0] > HIDDEN;
  }

  public boolean isHidden() {
    return stored[0] == HIDDEN;
  }

  public long version() {
    return longAt(1);
  }

  public long expiresAtMillis() {
    return longAt(1 + Long.BYTES);
  }

  /** Its expiry, or a sooner time by which all of a hash's fields have expired. */
  long endsAtMillis() {
    long own = expiresAtMillis();
    return expiring() == 0 || expiring() < elements() || (own != 0 && own < field(4))
        ? own
        : field(4);
  }

  public boolean isExpiredAt(long timeMillis) {
    long endsAtMillis = endsAtMillis();
    return endsAtMillis != 0 && endsAtMillis <= timeMillis;
  }

  public long life() {
    return field(0);
  }

  /** Those that have expired count until they are swept. */
  public long elements() {
    return isCollection() ? field(1) : 0;
  }

  /** What counts against a quota, beside the key. */
  public long contentBytes() {
    return isCollection() ? field(2) : stored.length - HEADER_BYTES;
  }

  /** How many of a hash's fields have an expiry. */
  public long expiring() {
    return isCollection() && type() == KeyType.HASH ? field(3) : 0;
  }

  public long nextNode() {
    return field(3);
  }

  public byte[] value() {
    return Arrays.copyOfRange(stored, HEADER_BYTES, stored.length);
  }

  Result.Found found(boolean withValue) {
    return new Result.Found(withValue ? value() : Overlay.ABSENT, version(), expiresAtMillis());
  }

  private Item counting(long version, int sign, int nameBytes, Item element) {
    return collection(
        version,
        elements() + sign,
        contentBytes() + sign * (nameBytes + element.contentBytes()),
        expiring() + (element.expiresAtMillis() == 0 ? 0 : sign),
        Math.max(expiring() == 0 ? 0 : field(4), element.expiresAtMillis()));
  }

  private Item collection(long version, long elements, long bytes, long third, long fourth) {
    return new Item(
        header(stored[0], version, expiresAtMillis(), COLLECTION_BYTES)
            .putLong(life())
            .putLong(elements)
            .putLong(bytes)
            .putLong(third)
            .putLong(fourth)
            .array());
  }

  private long field(int number) {
    return longAt(HEADER_BYTES + number * Long.BYTES);
  }

  private long longAt(int offset) {
    return (long) LONGS.get(stored, offset);
  }

  private static ByteBuffer header(byte type, long version, long expiresAtMillis, int valueBytes) {
    return ByteBuffer.allocate(HEADER_BYTES + valueBytes)
        .put(type)
        .putLong(version)
        .putLong(expiresAtMillis);
  }

  /** How many of some stored pairs are keys that have not expired. */
  public static long countUnexpired(List<Map.Entry<Key, byte[]>> pairs, long timeMillis) {
    return pairs.stream()
        .filter(pair ->
            Kind.ITEM.has(pair.getKey()) && !new Item(pair.getValue()).isExpiredAt(timeMillis))
        .count();
  }
}
