/** How a data directory comes to be a node of a cluster, and proves it afterwards. */
@NullMarked
package dev.cairn.pd.formation;

import org.jspecify.annotations.NullMarked;
