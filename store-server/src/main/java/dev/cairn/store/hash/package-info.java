/** The hash of stored keys, for tables in memory. */
@NullMarked
package dev.cairn.store.hash;

import org.jspecify.annotations.NullMarked;
