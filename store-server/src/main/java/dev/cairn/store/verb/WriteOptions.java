package dev.cairn.store.verb;

import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.store.command.Cell;
import org.jspecify.annotations.Nullable;

/** The options that SET has in common with its kin, gathered one word at a time. */
final class WriteOptions {
  private final Call call;
  private String condition = "";
  private String life = "";
  private byte @Nullable [] time;

  WriteOptions(Call call) {
    this.call = call;
  }

  /** Takes NX or XX. */
  boolean takeCondition(String word) {
    boolean taken =
        (word.equals("NX") || word.equals("XX")) && (condition.isEmpty() || condition.equals(word));
    condition = taken ? word : condition;
    return taken;
  }

  /** Takes a time, or else the one word that the command has in place of it. Any other is wrong. */
  void takeLife(String word, String instead) {
    if (!(life.isEmpty() || life.equals(word))
        || !(word.equals(instead) || Clock.named(word).isPresent())) {
      throw Mistake.syntax();
    }
    life = word;
    time = word.equals(instead) ? null : call.in.next();
  }

  boolean hasLife() {
    return !life.isEmpty();
  }

  boolean hasCondition() {
    return !condition.isEmpty();
  }

  boolean allow(Cell cell) {
    return !hasCondition() || condition.equals("NX") == (cell.live() == null);
  }

  @Nullable Expiry expiry() {
    if (time != null) {
      return Clock.valueOf(life).expiry(time, call);
    }
    return life.equals("KEEPTTL") ? new Expiry.Keep() : null;
  }
}
