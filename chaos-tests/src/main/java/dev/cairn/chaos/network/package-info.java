/** The network between nodes and clients, which can be made to fail. */
@NullMarked
package dev.cairn.chaos.network;

import org.jspecify.annotations.NullMarked;
