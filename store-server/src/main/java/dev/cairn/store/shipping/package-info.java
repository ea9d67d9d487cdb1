/** What a shard's leader tells other units of a linked namespace. */
@NullMarked
package dev.cairn.store.shipping;

import org.jspecify.annotations.NullMarked;
