/** How a shard's leader follows the other units of its linked namespaces. */
@NullMarked
package dev.cairn.store.link;

import org.jspecify.annotations.NullMarked;
