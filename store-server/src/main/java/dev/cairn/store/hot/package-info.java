/** Finds the keys that take much of a leader's traffic, and serves copies of them. */
@NullMarked
package dev.cairn.store.hot;

import org.jspecify.annotations.NullMarked;
