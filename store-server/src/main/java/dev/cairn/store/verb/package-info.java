/**
 * What each of Redis's commands does to the keys of one slot. Errors, and the order in which they
 * are noticed, are those of Redis 7.2.
 */
@NullMarked
package dev.cairn.store.verb;

import org.jspecify.annotations.NullMarked;
