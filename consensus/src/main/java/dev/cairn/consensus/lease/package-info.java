/** The two halves of a leader's lease: followers' promises not to vote, and their tally. */
@NullMarked
package dev.cairn.consensus.lease;

import org.jspecify.annotations.NullMarked;
