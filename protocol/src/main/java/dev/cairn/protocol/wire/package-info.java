/**
 * Tagged records as protobuf bytes: the one encoding of messages, log entries and users' objects.
 */
@NullMarked
package dev.cairn.protocol.wire;

import org.jspecify.annotations.NullMarked;
