package dev.cairn.cli.transfer;

import dev.cairn.client.Namespace;
import dev.cairn.client.Ttl;
import dev.cairn.protocol.key.Limits;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One key or sub-key of an import, and the line on which it starts. With no value it sets only the
 * expiry of a key with sub-keys.
 */
record Row(long line, byte[] key, byte @Nullable [] subKey, byte @Nullable [] value, Ttl ttl) {
  int sizeBytes() {
    return key.length + Limits.length(subKey) + Limits.length(value);
  }

  CompletableFuture<?> writeTo(Namespace<byte[], byte[]> keys) {
    if (value == null) {
      return keys.async().expire(key, ttl);
    }
    return subKey == null
        ? keys.async().put(key, value, ttl)
        : keys.subKeys(key).async().put(subKey, value, ttl);
  }
}
