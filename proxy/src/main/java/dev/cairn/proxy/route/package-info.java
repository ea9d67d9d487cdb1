/** From commands to shards: in order, spread over slots, or waiting for an element. */
@NullMarked
package dev.cairn.proxy.route;

import org.jspecify.annotations.NullMarked;
