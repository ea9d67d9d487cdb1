/** The commands on a namespace's links to other units. */
@NullMarked
package dev.cairn.cli.unit;

import org.jspecify.annotations.NullMarked;
