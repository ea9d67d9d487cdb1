package dev.cairn.cli.terminal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.cairn.client.CairnException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletionException;

/** Ends a command with an exit code and one line, which names the cause and the next step. */
public final class Failure extends RuntimeException {
  private final Exit exit;

  public Failure(Exit exit, String message) {
    super(message, null, false, false);
    this.exit = exit;
  }

  /** What the user is told about anything that a command throws. */
  public static Failure from(Throwable error) {
    return switch (error) {
      case Failure failure -> failure;
      case CairnException refusal -> from(refusal);
      case CompletionException _, UncheckedIOException _ when error.getCause() != null ->
          from(requireNonNull(error.getCause()));
      case IllegalArgumentException _ -> new Failure(Exit.BAD_INPUT, messageOf(error));
      case FileSystemException file ->
          new Failure(Exit.FAILED, "cannot use " + file.getFile() + ": " + reasonOf(file));
      case IOException _ -> new Failure(Exit.FAILED, messageOf(error));
      default -> new Failure(Exit.FAILED, "internal error: " + error);
    };
  }

  private static Failure from(CairnException refusal) {
    String cause = messageOf(refusal);
    return switch (refusal.reason()) {
      case INVALID -> new Failure(Exit.BAD_INPUT, cause);
      case NO_SUCH_NAMESPACE ->
          new Failure(Exit.NOT_FOUND, cause + "; create it with 'cairn namespace create'");
      case NOT_FOUND -> new Failure(Exit.NOT_FOUND, cause);
      case REFUSED -> new Failure(Exit.CONDITION_NOT_MET, cause);
      case BUSY -> new Failure(Exit.UNAVAILABLE, cause + "; try again, or raise --timeout");
      case FULL -> new Failure(Exit.UNAVAILABLE, cause + "; delete keys, or make more room");
      case READ_ONLY -> new Failure(Exit.CONDITION_NOT_MET, cause + "; see 'cairn namespace set'");
      case NOT_HOME ->
          new Failure(
              Exit.CONDITION_NOT_MET,
              cause + "; add that unit to --cluster after a ';', or read with --local");
      case DENIED ->
          new Failure(Exit.FAILED, cause + "; check --certs or --user, and 'cairn user list'");
      case CURSOR_LOST -> new Failure(Exit.NOT_FOUND, cause + "; watch from now, and scan");
      case UNAVAILABLE ->
          new Failure(
              Exit.UNAVAILABLE, cause + "; check --cluster, and that the nodes are running");
      case OUTCOME_UNKNOWN ->
          new Failure(Exit.OUTCOME_UNKNOWN, cause + "; check the data before repeating it");
    };
  }

  /** Why a file could not be used, without its name. The JDK words only some of these. */
  public static String reasonOf(IOException error) {
    return switch (error) {
      case NoSuchFileException _ -> "no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "a file is in the way";
      case FileSystemException file when file.getReason() != null -> file.getReason();
      default -> messageOf(error);
    };
  }

  /** This failure in work of which part is done, so that "not applied" would be untrue. */
  public Failure partway(String done) {
    return new Failure(Exit.OUTCOME_UNKNOWN, done + ": " + getMessage());
  }

  public Exit exit() {
    return exit;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  private static String messageOf(Throwable error) {
    return requireNonNullElse(error.getMessage(), error.toString());
  }
}
