package dev.cairn.store.hot;

import dev.cairn.store.engine.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * The most often sampled keys, by the Space-Saving method: a new key takes the place and the rank
 * of the lowest. Its traffic starts from nothing, and so is never overstated. For one thread.
 */
final class Sketch {
  private static final int PLACES = 128;

  /** A key in a namespace. */
  record Name(int namespace, Key key) {}

  private record Place(int index, Traffic traffic) {}

  private final Map<Name, Place> places = new HashMap<>();
  private final List<Name> names = new ArrayList<>();
  private final float[] ranks = new float[PLACES];

  /** Counts a sample, and gives the traffic to add it to. */
  Traffic touch(Name name) {
    Place place = places.get(name);
    if (place == null) {
      if (names.size() < PLACES) {
        place = new Place(names.size(), new Traffic());
        names.add(name);
      } else {
        place = new Place(lowest(), new Traffic());
        places.remove(names.set(place.index, name));
      }
      places.put(name, place);
    }
    ranks[place.index]++;
    return place.traffic;
  }

  void forEach(BiConsumer<Name, Traffic> action) {
    places.forEach((name, place) -> action.accept(name, place.traffic));
  }

  void scale(double factor) {
    for (Place place : places.values()) {
      ranks[place.index] *= (float) factor;
      place.traffic.scale(factor);
    }
  }

  private int lowest() {
    int lowest = 0;
    float rank = ranks[0];
    for (int i = 1; i < PLACES; i++) {
      if (ranks[i] < rank) {
        rank = ranks[i];
        lowest = i;
      }
    }
    return lowest;
  }
}
