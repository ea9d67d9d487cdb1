package dev.cairn.cli.transfer;

import dev.cairn.client.Ttl;

/** One key of an import, and the line of the input on which it starts. */
record Row(long line, byte[] key, byte[] value, Ttl ttl) {
  int sizeBytes() {
    return key.length + value.length;
  }
}
