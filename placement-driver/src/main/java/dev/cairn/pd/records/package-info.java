/** What the placement driver's group replicates, and the entries that change it. */
@NullMarked
package dev.cairn.pd.records;

import org.jspecify.annotations.NullMarked;
