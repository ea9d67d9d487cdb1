/** One shard at work: its state machine, and its leader's reads, writes and chores. */
@NullMarked
package dev.cairn.store.shard;

import org.jspecify.annotations.NullMarked;
