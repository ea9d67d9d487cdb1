/** The engine of cache namespaces, which live in their leaders' memory alone. */
@NullMarked
package dev.cairn.store.cache;

import org.jspecify.annotations.NullMarked;
