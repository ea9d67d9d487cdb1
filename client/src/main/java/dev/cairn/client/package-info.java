/** The Java client. Start at {@link dev.cairn.client.Cairn}. */
@NullMarked
package dev.cairn.client;

import org.jspecify.annotations.NullMarked;
