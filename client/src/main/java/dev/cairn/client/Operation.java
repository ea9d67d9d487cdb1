package dev.cairn.client;

import dev.cairn.protocol.data.Command;

/** One command of a request, through all its attempts. Owned by the I/O thread. */
final class Operation {
  final Request<?> request;
  final int index;
  final Command command;
  final int slot;

  /** The same in every attempt, so that the shard can recognise a retry. */
  final long number;

  /** When the first attempt that may have been applied was sent, in shard time. */
  long sentMillis;

  /** Whether an earlier attempt at this write may have been applied. */
  boolean ambiguous;

  boolean resolved;

  Operation(Request<?> request, int index, long number) {
    this.request = request;
    this.index = index;
    this.command = request.commands.get(index);
    this.slot = command.slot();
    this.number = number;
  }
}
