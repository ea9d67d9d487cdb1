package dev.cairn.protocol.net;

import static java.util.Objects.requireNonNull;

import dev.cairn.protocol.wire.MessageType;
import io.protostuff.Tag;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** A failed call. It crosses the wire, and is too common in a failover to carry a stack trace. */
public final class CallException extends RuntimeException {
  record Report(@Tag(1) Fault fault, @Tag(2) String message) {
    static final MessageType<Report> TYPE = MessageType.of(Report.class);
  }

  private final Fault fault;

  public CallException(Fault fault, String message) {
    super(message, null, false, false);
    this.fault = fault;
  }

  /** The failure behind {@code error}. Anything unforeseen has an unknown outcome. */
  public static CallException from(Throwable error) {
    Throwable cause = error;
    while ((cause instanceof CompletionException || cause instanceof ExecutionException)
        && cause.getCause() != null) {
      cause = cause.getCause();
    }
    return cause instanceof CallException known
        ? known
        : new CallException(Fault.UNKNOWN, cause.toString());
  }

  public Fault fault() {
    return fault;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  byte[] encode() {
    return Report.TYPE.encode(new Report(fault, getMessage()));
  }

  static CallException decode(byte[] bytes) {
    Report report = Report.TYPE.decode(bytes);
    return new CallException(report.fault(), report.message());
  }
}
