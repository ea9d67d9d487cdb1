/** Users, their rights, and the one place that enforces them. */
@NullMarked
package dev.cairn.protocol.access;

import org.jspecify.annotations.NullMarked;
