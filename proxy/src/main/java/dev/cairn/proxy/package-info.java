/** The Redis protocol, served from the Java client. */
@NullMarked
package dev.cairn.proxy;

import org.jspecify.annotations.NullMarked;
