/** Reaching other nodes by id, wherever they now listen. */
@NullMarked
package dev.cairn.consensus.peer;

import org.jspecify.annotations.NullMarked;
