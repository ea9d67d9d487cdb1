/** The store role: the shards of one node, and the calls that reach them. */
@NullMarked
package dev.cairn.store;

import org.jspecify.annotations.NullMarked;
