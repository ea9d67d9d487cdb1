/** What keys and values may be, and the slot in which a key lives. */
@NullMarked
package dev.cairn.protocol.key;

import org.jspecify.annotations.NullMarked;
