/** The commands that show and steer where a cluster keeps its data. */
@NullMarked
package dev.cairn.cli.placement;

import org.jspecify.annotations.NullMarked;
