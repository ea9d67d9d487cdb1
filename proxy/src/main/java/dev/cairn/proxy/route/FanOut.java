package dev.cairn.proxy.route;

import dev.cairn.client.CairnException;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.key.Limits;
import dev.cairn.protocol.key.Slots;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespWriter;
import dev.cairn.protocol.resp.Statement;
import dev.cairn.protocol.resp.Verb;
import dev.cairn.proxy.socket.Reply;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A command on keys of several slots, which is atomic for each slot and not as a whole. */
public final class FanOut {
  private static final Set<Verb> VERBS =
      EnumSet.of(Verb.MGET, Verb.MSET, Verb.DEL, Verb.UNLINK, Verb.EXISTS, Verb.TOUCH);

  private static final int MAX_PARTS_OUT = 4_096;

  /** What a part under way costs in objects. */
  private static final int PART_BYTES = 400;

  private final CompletableFuture<byte[]> answer = new CompletableFuture<>();
  private final Verb verb;
  private final Database database;
  private final Order order;
  private final Reply reply;
  private final boolean resp3;
  private final List<Command> parts;
  private final byte[][] values;
  private int sent;
  private int unanswered;
  private long sum;
  private long valueBytes;
  private boolean wrote;
  private @Nullable String error;

  public FanOut(Statement whole, Database database, Order order, Reply reply, boolean resp3) {
    if (!VERBS.contains(whole.verb())) {
      throw new Mistake(Statement.CROSS_SLOT);
    }
    this.verb = whole.verb();
    this.database = database;
    this.order = order;
    this.reply = reply;
    this.resp3 = resp3;
    this.parts =
        verb == Verb.MGET
            ? whole.keys().stream().<Command>map(Read.Get::of).toList()
            : bySlot(whole);
    this.values = new byte[verb == Verb.MGET ? parts.size() : 0][];
    this.unanswered = parts.size();
    reply.hold((long) PART_BYTES * Math.min(parts.size(), MAX_PARTS_OUT));
  }

  /** If not, the connection's later commands must wait for it. */
  public boolean goAtOnce() {
    return parts.size() <= MAX_PARTS_OUT;
  }

  public CompletableFuture<byte[]> start() {
    while (sent < Math.min(parts.size(), MAX_PARTS_OUT)) {
      send(sent++);
    }
    return answer;
  }

  private void send(int index) {
    order.send(
        new Order.Part(database, parts.get(index)) {
          @Override
          public void accept(Result result) {
            gather(index, result);
          }

          @Override
          public void fail(CairnException failure) {
            end(Replies.error(failure));
          }
        });
  }

  private static List<Command> bySlot(Statement whole) {
    int step = whole.verb().places().step;
    List<byte[]> arguments = whole.arguments();
    if (arguments.size() % step != 0) {
      throw Mistake.arity(whole.verb().label());
    }
    Map<Integer, List<byte[]>> slots = new LinkedHashMap<>();
    for (int i = 0; i < arguments.size(); i += step) {
      slots
          .computeIfAbsent(Slots.of(arguments.get(i)), _ -> new ArrayList<>(step))
          .addAll(arguments.subList(i, i + step));
    }
    return slots.values().stream()
        .map(part ->
            Database.commandOf(
                Statement.of(
                    whole.verb() == Verb.MSET && part.size() == 2 ? Verb.SET : whole.verb(), part),
                false))
        .toList();
  }

  private void gather(int index, Result result) {
    if (result instanceof Result.Refused refused && !Replies.isWrongType(refused.refusal())) {
      end(Replies.error(refused));
    } else if (verb == Verb.MGET) {
      valueBytes += result.sizeBytes() + Limits.WORD_BYTES;
      boolean fits = valueBytes <= Limits.MAX_ANSWER_BYTES;
      values[index] = fits && result instanceof Result.Found found ? found.value() : null;
      reply.hold(fits ? result.sizeBytes() : 0);
      end(fits ? null : Replies.error(Refusal.ANSWERS_TOO_MUCH));
    } else {
      sum += verb == Verb.MSET ? 0 : Replies.read(result).number();
      wrote = verb.effect() != Verb.Effect.READS;
      end(null);
    }
  }

  private void end(@Nullable String failure) {
    error = failure == null || (error != null && error.startsWith("UNKNOWN")) ? error : failure;
    if (error != null) {
      unanswered -= parts.size() - sent;
      sent = parts.size();
    } else if (sent < parts.size()) {
      send(sent++);
    }
    if (--unanswered > 0) {
      return;
    } else if (error != null) {
      answer.complete(
          Replies.error(
              wrote ? "UNKNOWN only some of the keys were written (" + error + ")" : error));
    } else if (verb == Verb.MGET) {
      answer.complete(
          RespWriter.encode(
              resp3, out -> out.array(() -> Arrays.asList(values).forEach(out::bulk))));
    } else {
      answer.complete(
          verb == Verb.MSET ? Replies.OK : RespWriter.encode(resp3, out -> out.number(sum)));
    }
  }
}
