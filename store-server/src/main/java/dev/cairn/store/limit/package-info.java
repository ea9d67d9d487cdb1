/** How one node keeps to its part of the limits on each namespace. */
@NullMarked
package dev.cairn.store.limit;

import org.jspecify.annotations.NullMarked;
