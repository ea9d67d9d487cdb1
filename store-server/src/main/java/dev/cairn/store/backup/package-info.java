/** Shards as they are at one index, for backups to read. */
@NullMarked
package dev.cairn.store.backup;

import org.jspecify.annotations.NullMarked;
