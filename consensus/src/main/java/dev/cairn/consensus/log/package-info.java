/** The Raft logs, votes and snapshot metadata of all a node's groups, in one synced RocksDB. */
@NullMarked
package dev.cairn.consensus.log;

import org.jspecify.annotations.NullMarked;
