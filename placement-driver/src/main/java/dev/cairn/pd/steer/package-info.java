/** What the placement driver's leader decides, from reports and the time. */
@NullMarked
package dev.cairn.pd.steer;

import org.jspecify.annotations.NullMarked;
