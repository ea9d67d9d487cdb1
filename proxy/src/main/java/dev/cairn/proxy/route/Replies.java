package dev.cairn.proxy.route;

import static java.util.Objects.requireNonNullElse;

import dev.cairn.client.CairnException;
import dev.cairn.protocol.data.Refusal;
import dev.cairn.protocol.data.Result;
import dev.cairn.protocol.resp.Mistake;
import dev.cairn.protocol.resp.RespReader;
import dev.cairn.protocol.resp.RespWriter;
import java.util.concurrent.CompletionException;

/** Cairn's results and failures as Redis's replies. */
public final class Replies {
  public static final byte[] OK = RespWriter.encode(false, RespWriter::ok);

  private Replies() {}

  /** Of a command from {@link Database#commandOf}. */
  public static byte[] of(Result result, boolean resp3) {
    if (result instanceof Result.Answered answered) {
      return answered.replies().get(0);
    } else if (result instanceof Result.Written) {
      return OK;
    } else if (result instanceof Result.Refused refused) {
      return error(error(refused));
    }
    RespWriter out = new RespWriter(resp3);
    out.bulk(result instanceof Result.Found found ? found.value() : null);
    return out.toBytes();
  }

  public static byte[] of(Throwable failure) {
    return error(error(failure));
  }

  public static RespReader read(Result result) {
    RespReader reply = new RespReader(of(result, false));
    if (reply.isError()) {
      throw new Mistake(reply.line());
    }
    return reply;
  }

  static boolean isWrongType(Refusal refusal) {
    return refusal == Refusal.HAS_SUB_KEYS || refusal == Refusal.WRONG_TYPE;
  }

  static byte[] error(String message) {
    return RespWriter.encode(false, out -> out.error(message));
  }

  static String error(Refusal refusal) {
    return error(new Result.Refused(refusal));
  }

  static String error(Result.Refused refused) {
    Refusal refusal = refused.refusal();
    return isWrongType(refusal)
        ? Mistake.wrongType().getMessage()
        : switch (refusal) {
              case NO_ROOM, OVER_QUOTA -> "OOM ";
              case READ_ONLY -> "READONLY ";
              case NOT_HOME -> "NOTHOME ";
              case NOT_COPIED -> "UNAVAILABLE ";
              default -> "ERR ";
            }
            + refused.message();
  }

  static String error(Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return error(failure.getCause());
    } else if (failure instanceof CairnException known) {
      return switch (known.reason()) {
            case OUTCOME_UNKNOWN -> "UNKNOWN ";
            case BUSY, UNAVAILABLE -> "UNAVAILABLE ";
            default -> "ERR ";
          }
          + known.getMessage();
    }
    return (failure instanceof Mistake ? "" : "ERR ")
        + requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
