package dev.cairn.protocol.access;

import org.jspecify.annotations.Nullable;

/** Who is behind a connection. What it may do is looked up anew for each call. */
public sealed interface Principal {
  Principal TRUSTED = new Trusted();

  /** A node of this cluster, or anybody at all where there are no certificates. */
  record Trusted() implements Principal {}

  /** A node of another unit. */
  record Guest(String clusterId) implements Principal {}

  /** A user, for as long as it keeps that id and the password that it gave, if it gave one. */
  record Known(String name, long id, @Nullable Password password) implements Principal {}
}
