/** What clients do to the cluster while it is being harmed. */
@NullMarked
package dev.cairn.chaos.workload;

import org.jspecify.annotations.NullMarked;
