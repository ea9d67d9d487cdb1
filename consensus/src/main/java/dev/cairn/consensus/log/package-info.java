/**
 * The Raft logs, votes and snapshot metadata of all a node's groups, in one series of synced files.
 */
@NullMarked
package dev.cairn.consensus.log;

import org.jspecify.annotations.NullMarked;
