/** Which shards a node holds, as the map and their own splits decide. */
@NullMarked
package dev.cairn.store.holding;

import org.jspecify.annotations.NullMarked;
