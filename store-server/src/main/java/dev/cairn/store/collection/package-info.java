/** Hashes, lists, sets and sorted sets, as one command reads and changes them. */
@NullMarked
package dev.cairn.store.collection;

import org.jspecify.annotations.NullMarked;
