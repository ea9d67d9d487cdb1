/** What the nodes' reports say of the cluster, read against its map. */
@NullMarked
package dev.cairn.pd.view;

import org.jspecify.annotations.NullMarked;
