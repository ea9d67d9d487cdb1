/** One client's conversation: its state, and the commands that the proxy answers itself. */
@NullMarked
package dev.cairn.proxy.session;

import org.jspecify.annotations.NullMarked;
