package dev.cairn.protocol.key;

/** Maps keys to slots as Redis Cluster does: CRC16 (XMODEM) of the key or its {hash tag}. */
public final class Slots {
  public static final int COUNT = 16_384;

  private static final char[] CRC_TABLE = crcTable();

  private Slots() {}

  public static int of(byte[] key) {
    int open = indexOf(key, '{', 0);
    int close = indexOf(key, '}', open + 1);
    boolean tagged = close < key.length && close > open + 1;
    return (tagged ? crc(key, open + 1, close) : crc(key, 0, key.length)) % COUNT;
  }

  /** The first position of {@code wanted}, or one at or past the end. */
  private static int indexOf(byte[] key, char wanted, int from) {
    int i = from;
    while (i < key.length && key[i] != wanted) {
      i++;
    }
    return i;
  }

  private static int crc(byte[] bytes, int from, int to) {
    int crc = 0;
    for (int i = from; i < to; i++) {
      crc = ((crc << 8) ^ CRC_TABLE[((crc >>> 8) ^ bytes[i]) & 0xFF]) & 0xFFFF;
    }
    return crc;
  }

  private static char[] crcTable() {
    char[] table = new char[256];
    for (int i = 0; i < table.length; i++) {
      int crc = i << 8;
      for (int bit = 0; bit < 8; bit++) {
        crc = (crc & 0x8000) == 0 ? crc << 1 : (crc << 1) ^ 0x1021;
      }
      table[i] = (char) crc;
    }
    return table;
  }
}
