/** Ordered bytes: where each thing is stored, and the little that commands ask of storage. */
@NullMarked
package dev.cairn.store.engine;

import org.jspecify.annotations.NullMarked;
