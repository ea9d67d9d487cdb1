package dev.cairn.cli.redis;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.cli.terminal.Text;
import dev.cairn.protocol.net.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sends random commands, pipelined, and gives their replies with what is left to chance evened out.
 */
record Transcript(List<List<String>> commands, List<String> replies) {
  private static final int PIPELINE = 40;

  /** An even seed speaks RESP2, and an odd one RESP3. */
  static Transcript of(Address server, long seed, int length) throws IOException {
    Grammar grammar = new Grammar(seed);
    Transcript all = new Transcript(new ArrayList<>(), new ArrayList<>());
    List<List<String>> queued = new ArrayList<>();
    try (Resp client = new Resp(server)) {
      client.call("HELLO " + (2 + seed % 2));
      assertThat(client.call("FLUSHALL")).isEqualTo("+OK");
      while (all.commands.size() < length) {
        List<List<String>> sent =
            Stream.generate(grammar::next).limit(PIPELINE).flatMap(List::stream).toList();
        sent.forEach(client::send);
        for (List<String> command : sent) {
          Resp.Value reply = replyTo(command, server, client);
          if (command.get(0).equals("MULTI")) {
            queued.clear();
          } else if (reply.toString().equals("+QUEUED")) {
            queued.add(command);
          }
          Iterator<List<String>> executed = queued.iterator();
          all.commands.add(command);
          all.replies.add(
              Text.printable(
                  (command.get(0).equals("EXEC")
                          ? each(reply, part -> even(executed.next(), part))
                          : even(command, reply))
                      .toString()));
        }
      }
    }
    return all;
  }

  private static Resp.Value replyTo(List<String> command, Address server, Resp client) {
    try {
      return client.read();
    } catch (UncheckedIOException e) {
      throw new AssertionError(server + " did not answer " + command, e);
    }
  }

  private static Resp.Value even(List<String> command, Resp.Value reply) {
    return switch (command.get(0)) {
      case "HKEYS", "HVALS", "KEYS", "SMEMBERS", "SPOP", "SDIFF", "SINTER", "SUNION" ->
          sorted(reply, 1);
      case "HGETALL" -> sorted(reply, 2);
      case "SCAN", "SSCAN" -> each(reply, part -> sorted(part, 1));
      case "HSCAN" -> each(reply, part -> sorted(part, command.contains("NOVALUES") ? 1 : 2));
      // Here alone, Redis writes a score with 17 digits.
      case "ZSCAN" ->
          each(
              leaves(
                  reply,
                  leaf ->
                      leaf.text().matches("-?[0-9][0-9.e+-]*")
                          ? "" + Double.parseDouble(leaf.text())
                          : leaf.text()),
              part -> sorted(part, 2));
      case "HRANDFIELD", "SRANDMEMBER", "ZRANDMEMBER", "RANDOMKEY" ->
          reply.type() == '-' || reply.toString().equals("$nil") ? reply : leaves(reply, _ -> "");
      case "TTL", "HTTL", "PTTL", "HPTTL" ->
          leaves(
              reply,
              leaf -> leaf.text().matches("\\d+") ? leaf.text().length() + " digits" : leaf.text());
      case "EXPIRETIME", "HEXPIRETIME", "PEXPIRETIME", "HPEXPIRETIME" ->
          leaves(reply, leaf -> leaf.text().matches("[123]\\d+") ? "soon" : leaf.text());
      default -> reply;
    };
  }

  private static Resp.Value sorted(Resp.Value reply, int together) {
    List<Resp.Value> all = reply.elements();
    return all == null
        ? reply
        : reply.with(
            IntStream.range(0, all.size() / together)
                .mapToObj(i -> all.subList(together * i, together * (i + 1)))
                .sorted(comparing(List::toString))
                .flatMap(List::stream)
                .toList());
  }

  private static Resp.Value each(Resp.Value reply, UnaryOperator<Resp.Value> change) {
    return reply.elements() == null
        ? reply
        : reply.with(reply.elements().stream().map(change).toList());
  }

  private static Resp.Value leaves(Resp.Value reply, Function<Resp.Value, String> text) {
    return reply.elements() == null
        ? new Resp.Value(reply.type(), text.apply(reply), null)
        : each(reply, part -> leaves(part, text));
  }
}
