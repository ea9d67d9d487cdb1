package dev.cairn.store.command;

import dev.cairn.protocol.data.Expiry;
import dev.cairn.protocol.data.KeyChange;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.Write;
import dev.cairn.protocol.key.SubRange;
import dev.cairn.protocol.resp.Numerals;
import dev.cairn.store.engine.Key;
import dev.cairn.store.engine.Layout;
import dev.cairn.store.verb.Bookmarks;
import dev.cairn.store.verb.Execution;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each write does. */
final class Commands {

  /** Bounds the time that one command holds up its shard. */
  private static final int MAX_RANGE_DELETES = 1_024;

  private static final Result MISSING = new Result.Missing();

  private Commands() {}

  static Result apply(Write write, Keyspace keys) {
    try {
      return switch (write) {
        case Write.Execute execute -> keys.allOrNothing(() -> execute(execute, keys), _ -> true);
        case Write.Batch batch ->
            keys.allOrNothing(() -> batch(batch, keys), Result.Batched::applied);
        case Write.Load load -> Loading.apply(load, keys);
        default -> single(write, keys);
      };
    } catch (Refused refused) {
      return new Result.Refused(refused.refusal);
    }
  }

  private static Result execute(Write.Execute execute, Keyspace keys) {
    int slot = execute.slot();
    for (Write.Check check : execute.watched()) {
      Cell cell = keys.cell(check.key(), null);
      if (cell.slot != slot || !meets(cell, check.expectedVersion())) {
        return new Result.Conflict(0);
      }
    }
    return Execution.of(execute.statements(), execute.resp3(), slot, keys, Bookmarks.NONE);
  }

  private static Result.Batched batch(Write.Batch batch, Keyspace keys) {
    List<Result> results = new ArrayList<>();

    for (Write step : batch.steps()) {
      Result result = single(step, keys);
      keys.step();
      results.add(result);
      if (result instanceof Result.Conflict
          || (result instanceof Result.Counted counted && !counted.applied())) {
        return new Result.Batched(results, false);
      }
    }
    return new Result.Batched(results, true);
  }

  private static Result single(Write write, Keyspace keys) {
    Cell cell = keys.cell(write.key(), write.subKey());
    return switch (write) {
      case Write.Put put ->
          meets(cell, put.expectedVersion()) ? cell.set(put.value(), put.expiry()) : conflict(cell);
      case Write.Delete delete ->
          meets(cell, delete.expectedVersion()) ? delete(cell) : conflict(cell);
      case Write.Invalidate _ -> delete(cell);
      case Write.Expire expire -> cell.live() == null ? MISSING : cell.renew(expire.expiry());
      case Write.Add add -> add(add, cell);
      case Write.Append append -> new Result.Counted(cell.append(append.suffix()), true);
      case Write.Swap swap -> {
        Result old = found(cell);
        cell.set(swap.value(), swap.expiry());
        yield old;
      }
      case Write.Touch touch -> touch(touch.expiry(), cell);
      case Write.Hide _ -> cell.string() == null ? MISSING : cell.hide();
      case Write.Check check -> {
        cell.live(); // Refuses a sub-key of a value, as every command does.
        yield meets(cell, check.expectedVersion()) && holds(cell, check.expectedValue())
            ? MISSING
            : conflict(cell);
      }
      case Write.DeleteRange delete -> deleteRange(delete.range(), (KeyCell) cell);
      case Write.Batch _, Write.Execute _, Write.Load _ ->
          throw new IllegalStateException("it is no single write");
    };
  }

  private static boolean meets(Cell cell, long expectedVersion) {
    if (expectedVersion == Write.ANY) {
      return true;
    }
    Item item = cell.live();
    return expectedVersion == (item == null ? Write.ABSENT : item.version());
  }

  private static boolean holds(Cell cell, byte @Nullable [] expectedValue) {
    return expectedValue == null
        || (found(cell) instanceof Result.Found found
            && Arrays.equals(found.value(), expectedValue));
  }

  private static Result conflict(Cell cell) {
    Item item = cell.live();
    return new Result.Conflict(item == null ? 0 : item.version());
  }

  private static Result found(Cell cell) {
    Item item = cell.string();
    return item == null ? MISSING : item.found(true);
  }

  /** A hidden key goes too. */
  private static Result delete(Cell cell) {
    cell.reclaim();
    return cell.stored() == null ? MISSING : cell.delete(KeyChange.Kind.DELETE);
  }

  private static Result touch(@Nullable Expiry expiry, Cell cell) {
    Item item = cell.string();
    if (item == null) {
      return MISSING;
    }
    Result.Written renewed = cell.renew(expiry);
    return new Result.Found(item.value(), renewed.version(), renewed.expiresAtMillis());
  }

  private static Result deleteRange(SubRange range, KeyCell key) {
    Item collection = key.collection();
    List<Key> elements =
        collection == null
            ? List.of()
            : key.keys.stored.keys(key.elements(collection.life(), range), MAX_RANGE_DELETES);
    long deleted = 0;
    for (Key element : elements) {
      deleted += delete(new SubCell(key, Layout.subKey(element))) instanceof Result.Written ? 1 : 0;
    }
    return new Result.Counted(deleted, elements.size() < MAX_RANGE_DELETES);
  }

  private static Result add(Write.Add add, Cell cell) {
    Item item = cell.string();
    long before =
        item == null
            ? add.initial()
            : Numerals.integer(item.value()).orElseThrow(() -> new Refused(Refusal.NOT_A_NUMBER));
    long sum = before + add.delta();
    boolean overflows = (add.delta() < 0) != (sum < before);
    if (overflows || sum < add.min() || sum > add.max()) {
      return new Result.Counted(before, false);
    }
    cell.set(Numerals.text(sum), add.expiry());
    return new Result.Counted(sum, true);
  }
}
