package dev.cairn.client;

import dev.cairn.protocol.data.Read;
import java.util.ArrayList;
import java.util.List;

/**
 * A batch of reads in which equal gets travel once. All were issued before the batch is sent, so
 * one answer suits them all. A get joins only the latest read of its slot, and so passes none.
 */
final class ReadSharing {
  private static final int MAX_TABLE = 1_024;

  final List<Read> reads;

  /** For each operation, the place of its read. */
  private final int[] places;

  ReadSharing(List<Operation> batch) {
    reads = new ArrayList<>(batch.size());
    places = new int[batch.size()];
    int[] sharers = new int[batch.size()];
    int[] latest = new int[Math.min(MAX_TABLE, 4 * Integer.highestOneBit(batch.size()))];
    for (int i = 0; i < places.length; i++) {
      Operation operation = batch.get(i);
      int cell = operation.slot & (latest.length - 1);
      int earlier = latest[cell] - 1;
      if (earlier >= 0
          && batch.get(earlier).slot == operation.slot
          && operation.command instanceof Read.Get get
          && batch.get(earlier).command instanceof Read.Get other
          && get.isSameAs(other)) {
        places[i] = places[earlier];
        operation.request.sharesValues = true;
        batch.get(earlier).request.sharesValues = true;
      } else {
        places[i] = reads.size();
        reads.add((Read) operation.command);
      }
      latest[cell] = i + 1;
      sharers[places[i]]++;
    }
    for (int place = 0; reads.size() < places.length && place < reads.size(); place++) {
      if (sharers[place] > 1) {
        reads.set(
            place, new Read.Shared((Read.Get) reads.get(place), 0, false, sharers[place], 0, 0));
      }
    }
  }

  int placeOf(int operation) {
    return places[operation];
  }
}
