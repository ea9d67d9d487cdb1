package dev.cairn.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.function.Function.identity;

import dev.cairn.protocol.data.Advice;
import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Read;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.data.ZoneRead;
import dev.cairn.protocol.net.CallException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The revalidating cache of one namespace: a client's local cache, a proxy's query cache and a
 * store's hot zone. Owned by the I/O thread.
 *
 * <p>It gathers the reads of a key, asks once "unless the version is V", and answers them all. A
 * read is answered only by a question that was sent after it arrived, which keeps it linearizable,
 * unless the namespace allows staleness. That is counted from when the question was sent.
 */
final class Revalidator {
  /** The leader must hear of a hot key's reads this often, or it would take the key for cold. */
  private static final long REPORT_NANOS = MILLISECONDS.toNanos(100);

  /** Settings come with answers, so even a cache that always hits asks this often. */
  private static final long SETTINGS_NANOS = SECONDS.toNanos(1);

  /** A bound on staleness that has not been heard again for so long may have been lowered. */
  private static final long TRUST_NANOS = SECONDS.toNanos(3);

  /** The reads of one key that wait for a question of their own. */
  private final class Line extends Dispatch.Sender {
    final Copies.Name name;
    final Read.Get get;
    List<Operation> waiting = new ArrayList<>();
    int questionsOut;

    Line(Copies.Name name, Read.Get get) {
      this.name = name;
      this.get = get;
    }

    @Override
    void send() {
      serve(this);
    }
  }

  /** One under way, with the answer that "unchanged" would refer to. */
  private record Question(
      Line line,
      List<Operation> readers,
      @Nullable Result held,
      long askedNanos,
      long deadlineNanos) {}

  private final Map<Copies.Name, Line> lines = new HashMap<>();
  private final Lanes lanes;
  private final Dispatch dispatch;
  private final Copies copies;
  private long staleMillis;
  private boolean localCache;
  private long heardNanos;
  private long remindedNanos;

  Revalidator(Lanes lanes) {
    this.lanes = lanes;
    this.dispatch = lanes.dispatch;
    this.copies = dispatch.copies;
  }

  /** Whether it would take a command now. */
  boolean covers(Command command) {
    if (copies.isEmpty() && lines.isEmpty() && !keepsAll()) {
      return false;
    }
    Read.Get get = Read.plainGet(command);
    if (get == null || keepsAll()) {
      return get != null;
    }
    Copies.Name name = nameOf(get);
    return lines.containsKey(name) || copies.find(name) != null;
  }

  /** Takes an operation that it {@link #covers}. */
  void add(Operation operation) {
    Read.Get get = requireNonNull(Read.plainGet(operation.command));
    Line line = lines.computeIfAbsent(nameOf(get), name -> new Line(name, get));
    line.waiting.add(operation);
    dispatch.sendLater(line);
  }

  /** Takes the advice that came with the answers to the first {@code answered} of some reads. */
  void hear(List<Read> reads, int answered, Advice advice) {
    if (localCache && !advice.localCache()) {
      copies.forget(lanes.namespace);
    }
    heardNanos = System.nanoTime();
    remindedNanos = heardNanos;
    staleMillis = advice.staleMillis();
    localCache = advice.localCache();
    for (int i = 0; i < answered && !copies.isEmpty(); i++) {
      Read.Get get = reads.get(i) instanceof Read.Shared ? Read.plainGet(reads.get(i)) : null;
      Copies.Copy copy = get == null ? null : copies.find(nameOf(get));
      if (copy != null) {
        copy.worthKeeping = false;
        copy.spread = false;
      }
    }
    if (copies.keeper != Copies.Keeper.CLIENT || localCache) {
      advice.worthKeeping().forEach(place -> copyOf(reads.get(place)).worthKeeping = true);
    }
    advice.spread().forEach(place -> copyOf(reads.get(place)).spread = true);
  }

  /** What the leader last said of a key, for a reply that holds it alone. */
  Advice adviceOn(Read.Get get) {
    Copies.Copy copy = copies.find(nameOf(get));
    return new Advice(
        copy != null && copy.worthKeeping ? List.of(0) : List.of(),
        copy != null && copy.spread ? List.of(0) : List.of(),
        staleMillis,
        localCache);
  }

  private Copies.Copy copyOf(Read read) {
    return copies.open(nameOf(requireNonNull(Read.plainGet(read))));
  }

  private void serve(Line line) {
    Copies.Copy copy = copies.open(line.name);
    Result held = copy.held;
    long ageNanos = System.nanoTime() - copy.askedNanos;
    List<Operation> arrived = line.waiting;
    if (held != null
        && NANOSECONDS.toMillis(ageNanos) < staleMillis
        && System.nanoTime() - heardNanos < TRUST_NANOS) {
      line.waiting = new ArrayList<>();
      long bytes = 0;
      for (Operation reader : arrived) {
        if (dispatch.isSated(bytes)
            || (reader.command instanceof Read.Shared shared && shared.latest())) {
          line.waiting.add(reader);
        } else {
          bytes += held.sizeBytes();
          count(reader, copy);
          answer(reader, held, copy);
        }
      }
    }
    if (!line.waiting.isEmpty() && line.questionsOut < dispatch.readBatches) {
      ask(
          line,
          copy,
          line.waiting.stream().mapToLong(each -> each.request.deadlineNanos).min().orElseThrow());
    } else if (line.questionsOut == 0 && !arrived.isEmpty() && owesQuestion(copy, ageNanos)) {
      ask(line, copy, arrived.get(0).request.deadlineNanos);
    } else if (line.questionsOut == 0) {
      lines.remove(line.name, line);
      if (!keeps(copy) && !copy.spread) {
        copies.forget(line.name);
      }
    }
  }

  /** Whether to ask although no reader waits. */
  private boolean owesQuestion(Copies.Copy copy, long ageNanos) {
    if (System.nanoTime() - remindedNanos > SETTINGS_NANOS) {
      remindedNanos = System.nanoTime(); // One key is enough.
      return true;
    }
    return (copy.worthKeeping || copies.keeper == Copies.Keeper.ZONE) && ageNanos > REPORT_NANOS;
  }

  private void ask(Line line, Copies.Copy copy, long deadlineNanos) {
    var question = new Question(line, line.waiting, copy.held, System.nanoTime(), deadlineNanos);
    line.waiting = new ArrayList<>();
    line.questionsOut++;
    question.readers.forEach(reader -> count(reader, copy));
    long version = copy.held instanceof Result.Found found ? found.version() : 0;
    var read =
        new Read.Shared(line.get, version, keeps(copy), copy.reads, copy.requests, copy.bytes);
    copy.reads = 0;
    copy.requests = 0;
    copy.bytes = 0;
    if (!copy.spread || copies.keeper == Copies.Keeper.ZONE) {
      askLeader(question, read);
      return;
    }
    var _ =
        dispatch
            .zones
            .ask(new ZoneRead(lanes.namespace, read), deadlineNanos)
            .thenAccept(reply -> {
              if (reply == null) {
                askLeader(question, read);
                dispatch.sendSoon();
              } else {
                hear(List.of(read), 1, reply.adviceOrNone());
                onAnswer(question, read, reply.results().get(0));
              }
            });
  }

  private void askLeader(Question question, Read.Shared read) {
    Request<Result> request = Request.of(read, identity());
    request.deadlineNanos = question.deadlineNanos;
    request.receiver =
        new Gateway.Receiver() {
          @Override
          public void accept(Result result) {
            onAnswer(question, read, result);
          }

          @Override
          public void fail(CairnException failure) {
            onFailure(question, requireNonNull(request.failure));
          }
        };
    lanes.queue(new Operation(request, 0, 0));
  }

  private void onAnswer(Question question, Read.Shared read, Result result) {
    Result answer = result instanceof Result.Unchanged ? requireNonNull(question.held) : result;
    Copies.Copy copy = copies.open(question.line.name);
    if (copy.held == null || question.askedNanos - copy.askedNanos > 0) {
      // An answer that a zone may have given from an old copy would be older still here.
      boolean keep = read.latest() && keeps(copy) && !(answer instanceof Result.Refused);
      copies.hold(question.line.name, keep ? answer : null, question.askedNanos);
    }
    int served = 0;
    while (served < question.readers.size()
        && !dispatch.isSated((long) served * answer.sizeBytes())) {
      answer(question.readers.get(served++), answer, copy);
    }
    question.line.waiting.addAll(0, question.readers.subList(served, question.readers.size()));
    end(question);
  }

  /** The question had the earliest deadline of its readers, so the others try again. */
  private void onFailure(Question question, CallException cause) {
    List<Operation> patient = new ArrayList<>();
    for (Operation reader : question.readers) {
      if (cause.fault().isFinal() || System.nanoTime() - reader.request.deadlineNanos >= 0) {
        dispatch.fail(reader, cause);
      } else {
        patient.add(reader);
      }
    }
    question.line.waiting.addAll(0, patient);
    end(question);
  }

  private void end(Question question) {
    question.line.questionsOut--;
    dispatch.sendLater(question.line);
    dispatch.sendSoon();
  }

  private static void count(Operation reader, Copies.Copy copy) {
    if (reader.command instanceof Read.Shared shared) {
      copy.reads += shared.reads();
      copy.requests++;
    } else {
      copy.reads++;
    }
  }

  private void answer(Operation reader, Result answer, Copies.Copy copy) {
    Result result = answer;
    if (reader.command instanceof Read.Shared shared) {
      result =
          answer instanceof Result.Found found && found.version() == shared.version()
              ? new Result.Unchanged()
              : answer;
      copy.bytes += result.sizeBytes();
    }
    reader.request.sharesValues = true;
    dispatch.resolve(reader, result);
  }

  private boolean keeps(Copies.Copy copy) {
    return keepsAll() || (copies.keeper == Copies.Keeper.PROXY && copy.worthKeeping);
  }

  private boolean keepsAll() {
    return switch (copies.keeper) {
      case CLIENT -> localCache;
      case PROXY -> false;
      case CACHING_CLIENT, ZONE -> true;
    };
  }

  private Copies.Name nameOf(Read.Get get) {
    return new Copies.Name(lanes.namespace, ByteBuffer.wrap(get.key()));
  }
}
