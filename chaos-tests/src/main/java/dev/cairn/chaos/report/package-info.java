/** The page that shows a run. */
@NullMarked
package dev.cairn.chaos.report;

import org.jspecify.annotations.NullMarked;
