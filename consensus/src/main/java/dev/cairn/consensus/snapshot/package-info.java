/** Snapshots that save only metadata, and stream the data when a replica needs it. */
@NullMarked
package dev.cairn.consensus.snapshot;

import org.jspecify.annotations.NullMarked;
