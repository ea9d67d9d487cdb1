/** A node's Raft replicas: JRaft, set up for many groups on Cairn's own transport and log. */
@NullMarked
package dev.cairn.consensus.raft;

import org.jspecify.annotations.NullMarked;
