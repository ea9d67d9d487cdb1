/** Copies a namespace to and from JSON Lines. */
@NullMarked
package dev.cairn.cli.transfer;

import org.jspecify.annotations.NullMarked;
