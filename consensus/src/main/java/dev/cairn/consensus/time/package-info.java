/** A node's two clocks, and the cluster time that it derives from them and its peers'. */
@NullMarked
package dev.cairn.consensus.time;

import org.jspecify.annotations.NullMarked;
