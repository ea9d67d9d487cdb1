/** The executors that clients and nodes keep beside their event loops. */
@NullMarked
package dev.cairn.protocol.thread;

import org.jspecify.annotations.NullMarked;
