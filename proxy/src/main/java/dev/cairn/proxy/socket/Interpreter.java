package dev.cairn.proxy.socket;

import java.util.List;

/** What makes sense of one socket's commands. */
public interface Interpreter {
  /** Sees to it that the reply is sent, now or later. */
  void run(List<byte[]> words, Reply reply);

  /** Answers a command that could not be read or run. */
  void refuse(Throwable why, Reply reply);

  /** Whether the next command may be run. */
  boolean isReady();

  /** What it keeps for later, beyond the commands that are under way. */
  long heldBytes();

  /** The client has gone, or will send nothing more. */
  void hangUp();
}
