/**
 * Redis's commands as the proxy, the client and the store all see them: their table, their
 * arguments and their replies.
 */
@NullMarked
package dev.cairn.protocol.resp;

import org.jspecify.annotations.NullMarked;
