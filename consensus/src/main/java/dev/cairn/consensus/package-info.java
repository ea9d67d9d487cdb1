/** Raft groups for any state machine. This package and those below it hide JRaft. */
@NullMarked
package dev.cairn.consensus;

import org.jspecify.annotations.NullMarked;
