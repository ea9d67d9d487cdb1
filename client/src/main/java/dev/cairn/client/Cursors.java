package dev.cairn.client;

import dev.cairn.protocol.data.Position;
import java.util.Base64;

/** Positions as the text that users keep. */
final class Cursors {
  private Cursors() {}

  static String of(Position position) {
    return position.slot()
        + "."
        + Base64.getUrlEncoder().withoutPadding().encodeToString(position.key());
  }

  static Position parse(String cursor) {
    String[] parts = cursor.split("\\.", -1);
    try {
      return new Position(Integer.parseInt(parts[0]), Base64.getUrlDecoder().decode(parts[1]));
    } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new IllegalArgumentException("the text is not the cursor of a scan or range", e);
    }
  }
}
