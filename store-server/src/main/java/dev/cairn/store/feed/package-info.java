/** What lets readers wait for changes, and follow them from memory. */
@NullMarked
package dev.cairn.store.feed;

import org.jspecify.annotations.NullMarked;
