/** What every node does for the cluster: it keeps the map, reports, and passes calls on. */
@NullMarked
package dev.cairn.pd.member;

import org.jspecify.annotations.NullMarked;
