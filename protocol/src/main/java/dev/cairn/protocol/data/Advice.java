package dev.cairn.protocol.data;

import io.protostuff.Tag;
import java.util.List;

/**
 * What a leader tells readers about keeping copies.
 *
 * @param worthKeeping the places in the batch of the gets whose keys are hot, and seldom change
 * @param spread those among them that are to be read through the hot zone
 * @param staleMillis for how long after it asked a copy may answer without asking again
 * @param localCache whether the operator wants every client to keep what it reads
 */
public record Advice(
    @Tag(1) List<Integer> worthKeeping,
    @Tag(2) List<Integer> spread,
    @Tag(3) long staleMillis,
    @Tag(4) boolean localCache) {
  public static final Advice NONE = new Advice(List.of(), List.of(), 0, false);
}
