/** The read cache, which all of a node's shards share. */
@NullMarked
package dev.cairn.store.mdb;

import org.jspecify.annotations.NullMarked;
