package dev.cairn.protocol.resp;

import static java.util.Objects.requireNonNull;

/** Ends a command that has changed nothing. Its message, which begins with a code, is the reply. */
public final class Mistake extends IllegalArgumentException {
  public Mistake(String reply) {
    super(reply);
  }

  public static Mistake of(String reason) {
    return new Mistake("ERR " + reason);
  }

  public static Mistake syntax() {
    return of("syntax error");
  }

  public static Mistake arity(String command) {
    return of("wrong number of arguments for '" + command + "' command");
  }

  public static Mistake wrongType() {
    return new Mistake("WRONGTYPE Operation against a key holding the wrong kind of value");
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  @Override
  public synchronized Throwable fillInStackTrace() {
    return this;
  }
}
