/** The placement driver's own Raft group, and what its leader does. */
@NullMarked
package dev.cairn.pd.driver;

import org.jspecify.annotations.NullMarked;
