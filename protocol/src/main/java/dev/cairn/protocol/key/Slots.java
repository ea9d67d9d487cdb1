package dev.cairn.protocol.key;

/** Maps keys to slots as Redis Cluster does: CRC16 (XMODEM) of the key or its {hash tag}. */
public final class Slots {
  public static final int COUNT = 16_384;

  /** Row n, of 256, gives the CRC of a byte that n zeros follow, so four are looked up at once. */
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
    int i = from;
    for (; i <= to - 4; i += 4) {
      crc =
          look(3, (crc >>> 8) ^ bytes[i])
              ^ look(2, crc ^ bytes[i + 1])
              ^ look(1, bytes[i + 2])
              ^ look(0, bytes[i + 3]);
    }
    for (; i < to; i++) {
      crc = ((crc << 8) & 0xFFFF) ^ look(0, (crc >>> 8) ^ bytes[i]);
    }
    return crc;
  }

  private static int look(int row, int value) {
    return CRC_TABLE[256 * row + (value & 0xFF)];
  }

  private static char[] crcTable() {
    char[] table = new char[4 * 256];
    for (int i = 0; i < table.length; i++) {
      int crc = i < 256 ? i << 8 : table[i - 256];
      for (int bit = 0; bit < 8; bit++) {
        crc = (crc & 0x8000) == 0 ? crc << 1 : (crc << 1) ^ 0x1021;
      }
      table[i] = (char) crc;
    }
    return table;
  }
}
