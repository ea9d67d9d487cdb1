package dev.cairn.chaos.history;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectMapper;

/** Writes a history as it happens. Thread-safe. */
public final class Recorder implements AutoCloseable {
  private final ObjectMapper json = new ObjectMapper();
  private final long startNanos = System.nanoTime();
  private final AtomicLong processes = new AtomicLong();
  private final Writer out;

  public Recorder(Path file) throws IOException {
    this.out = Files.newBufferedWriter(file);
  }

  public long nowMicros() {
    return NANOSECONDS.toMicros(System.nanoTime() - startNanos);
  }

  /** A number for a further caller. */
  public long newProcess() {
    return processes.getAndIncrement();
  }

  /** To be called before the operation is sent. */
  public Call invoke(long process, String f, String key, @Nullable Object value) {
    Call call = new Call(process, f, key, value);
    call.write(Event.Type.INVOKE, value, null);
    return call;
  }

  @Override
  public synchronized void close() throws IOException {
    out.close();
  }

  /** An open operation, to be ended once. */
  public final class Call {
    private final long process;
    private final String f;
    private final String key;
    private final @Nullable Object value;

    private Call(long process, String f, String key, @Nullable Object value) {
      this.process = process;
      this.f = f;
      this.key = key;
      this.value = value;
    }

    public void ok() {
      returned(value);
    }

    public void returned(@Nullable Object result) {
      write(Event.Type.OK, result, null);
    }

    public void swapped(boolean matched) {
      write(Event.Type.OK, value, matched);
    }

    public void failed() {
      write(Event.Type.FAIL, value, null);
    }

    public void unknown() {
      write(Event.Type.INFO, value, null);
    }

    private void write(Event.Type type, @Nullable Object shown, @Nullable Boolean swapped) {
      synchronized (Recorder.this) {
        try {
          out.write(
              json.writeValueAsString(new Event(process, type, f, key, shown, swapped, nowMicros()))
                  + "\n");
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
  }
}
