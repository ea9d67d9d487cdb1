package dev.cairn.client;

import dev.cairn.protocol.data.Command;
import dev.cairn.protocol.data.Write;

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

  /** Whether it is to go to another unit, unless it may have been applied in this one. */
  boolean withdrawn;

  /** Whether this unit is not to be asked even that, as it has lost the slot by force. */
  boolean forsaken;

  Operation(Request<?> request, int index, long number) {
    this.request = request;
    this.index = index;
    this.command = request.commands.get(index);
    this.slot = command.slot();
    this.number = number;
  }

  /** Whether it keeps its place among the writes. */
  boolean isOrdered() {
    return command instanceof Write || request.isPipelined();
  }
}
