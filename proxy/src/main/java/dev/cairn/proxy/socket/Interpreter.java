package dev.cairn.proxy.socket;

import dev.cairn.protocol.resp.Mistake;
import java.util.List;

/** What makes sense of one socket's commands. */
public interface Interpreter {
  /** Sees to it that the reply is sent, now or later. */
  void run(List<byte[]> words, Reply reply);

  /** In place of a command that could not be read. */
  void refuse(Mistake mistake, Reply reply);

  /** Whether the next command may be run. */
  boolean isReady();

  /** What it keeps for later, beyond the commands that are under way. */
  long heldBytes();

  /** The client has gone, or will send nothing more. */
  void hangUp();
}
