/** Calls over TCP: framing, the handshake, and the bounds that keep a busy node alive. */
@NullMarked
package dev.cairn.protocol.net;

import org.jspecify.annotations.NullMarked;
