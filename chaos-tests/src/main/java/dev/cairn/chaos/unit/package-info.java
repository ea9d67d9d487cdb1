/** Two units and the link between them: under faults, and against the clock. */
@NullMarked
package dev.cairn.chaos.unit;

import org.jspecify.annotations.NullMarked;
