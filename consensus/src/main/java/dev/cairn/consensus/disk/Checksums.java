package dev.cairn.consensus.disk;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Bytes behind their CRC32C. */
public final class Checksums {
  private Checksums() {}

  @SuppressWarnings("ByteBufferBackingArray") // It is freshly allocated.
  public static byte[] seal(byte[] content) {
    return seal(content, ByteBuffer.allocate(sealedSize(content))).array();
  }

  public static ByteBuffer seal(byte[] content, ByteBuffer out) {
    return out.putInt(crc(content)).put(content);
  }

  public static int sealedSize(byte[] content) {
    return Integer.BYTES + content.length;
  }

  /** The content of {@code sealed}, which an error calls {@code what}. */
  public static byte[] open(byte[] sealed, Object what) {
    if (sealed.length >= Integer.BYTES) {
      byte[] content = Arrays.copyOfRange(sealed, Integer.BYTES, sealed.length);
      if (ByteBuffer.wrap(sealed).getInt() == crc(content)) {
        return content;
      }
    }
    throw new DiskException(what + " is damaged: it fails its checksum");
  }

  private static int crc(byte[] content) {
    CRC32C crc = new CRC32C();
    crc.update(content);
    return (int) crc.getValue();
  }
}
