package dev.cairn.store.command;

import dev.cairn.protocol.data.Refusal;

/** Ends a command that has changed nothing, and becomes its result. */
final class Refused extends RuntimeException {
  final Refusal refusal;

  Refused(Refusal refusal) {
    super(refusal.message(), null, false, false);
    this.refusal = refusal;
  }
}
