package dev.cairn.store.engine;

import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.unit.Answer;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import net.jpountz.lz4.LZ4Factory;

/** Pairs as they travel between units, and into backups. */
public final class Parcels {
  private static final LZ4Factory LZ4 = LZ4Factory.safeInstance();

  private Parcels() {}

  public static Answer.Parcel of(Collection<Map.Entry<Key, byte[]>> pairs) {
    byte[] packed = Pairs.pack(pairs);
    return new Answer.Parcel(LZ4.fastCompressor().compress(packed), packed.length);
  }

  /** Its pairs, packed. */
  public static byte[] open(Answer.Parcel parcel) {
    return LZ4.safeDecompressor()
        .decompress(
            parcel.compressed(), Objects.checkIndex(parcel.length(), Limits.MAX_REQUEST_BYTES));
  }
}
