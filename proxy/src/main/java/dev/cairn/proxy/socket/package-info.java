/** A client's socket: requests in, replies out in their order, and bounds on both. */
@NullMarked
package dev.cairn.proxy.socket;

import org.jspecify.annotations.NullMarked;
