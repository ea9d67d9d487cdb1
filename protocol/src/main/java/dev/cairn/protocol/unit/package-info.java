/** What the units of a linked namespace know of each other, and ask each other. */
@NullMarked
package dev.cairn.protocol.unit;

import org.jspecify.annotations.NullMarked;
