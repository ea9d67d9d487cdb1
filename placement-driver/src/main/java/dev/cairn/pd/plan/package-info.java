/** Where replicas and leaders should be: pure functions of what is known about the cluster. */
@NullMarked
package dev.cairn.pd.plan;

import org.jspecify.annotations.NullMarked;
