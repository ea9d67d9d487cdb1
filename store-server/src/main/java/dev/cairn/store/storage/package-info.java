/** A node's data: LDB on disk, the MDB cache before it, and each shard's writes between the two. */
@NullMarked
package dev.cairn.store.storage;

import org.jspecify.annotations.NullMarked;
