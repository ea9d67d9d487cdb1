package dev.cairn.proxy.socket;

import org.jspecify.annotations.Nullable;

/** A command's place among the replies of its socket. It is sent once. */
public final class Reply {
  private final Wire wire;
  long heldBytes;
  boolean fetches;
  byte @Nullable [] bytes;

  Reply(Wire wire, long requestBytes) {
    this.wire = wire;
    this.heldBytes = requestBytes;
  }

  public void send(byte[] reply) {
    wire.onReply(this, reply);
  }

  /** Says that it will carry stored data, of any size. */
  public void expectData() {
    fetches = true;
    wire.onFetch();
  }

  /** Counts a part that is gathered for it. */
  public void hold(long moreBytes) {
    heldBytes += moreBytes;
    wire.hold(moreBytes);
  }

  /** Has the socket closed after it. */
  public void thenClose() {

    wire.stopReading();
  }
}
