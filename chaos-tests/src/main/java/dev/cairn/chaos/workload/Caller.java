package dev.cairn.chaos.workload;

import dev.cairn.chaos.history.Recorder;
import dev.cairn.client.Cairn;
import dev.cairn.client.CairnException;
import dev.cairn.client.Entry;
import dev.cairn.client.Namespace;
import dev.cairn.protocol.cluster.NamespaceInfo;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One process of the history: a client that records what it does. Owned by one thread. */
public final class Caller {
  /** Ends an operation that did not go through the Java client. */
  static final class Unanswered extends RuntimeException {
    private final boolean mayHaveApplied;

    Unanswered(boolean mayHaveApplied) {
      this.mayHaveApplied = mayHaveApplied;
    }
  }

  final Namespace<String, String> data;
  final RandomGenerator random;
  final Cairn client;
  private final Map<String, Namespace<String, String>> others = new HashMap<>();

  private final Recorder recorder;
  private long process;

  public Caller(Cairn client, Recorder recorder, RandomGenerator random) {
    this.data = client.namespace(NamespaceInfo.DEFAULT);
    this.client = client;
    this.recorder = recorder;
    this.random = random;
    this.process = recorder.newProcess();
  }

  /** Records an operation, which {@code action} ends unless it throws. Says whether it did. */
  boolean attempt(String f, String key, @Nullable Object value, Consumer<Recorder.Call> action) {
    Recorder.Call call = recorder.invoke(process, f, key, value);
    try {
      action.accept(call);
      return true;
    } catch (CairnException e) {
      return abandon(call, e.reason() == CairnException.Reason.OUTCOME_UNKNOWN);
    } catch (Unanswered e) {
      return abandon(call, e.mayHaveApplied);
    }
  }

  private boolean abandon(Recorder.Call call, boolean mayHaveApplied) {
    if (mayHaveApplied) {
      call.unknown();
      process = recorder.newProcess(); // The operation stays open for ever.
    } else {
      call.failed();
    }
    return false;
  }

  Namespace<String, String> namespace(String name) {
    return others.computeIfAbsent(name, client::namespace);
  }

  /** Records a look at an invariant, and says whether it was answered. */
  boolean expect(String key, String wanted, Supplier<String> found) {
    return attempt("expect", key, wanted, call -> call.returned(found.get()));
  }

  /** Records a get, and says whether it was answered. */
  boolean look(String f, String key) {
    return attempt(
        f, key, null, call -> call.returned(data.get(key).map(Entry::value).orElse(null)));
  }
}
