/** Faults, and the seeded schedule on which they come and go. */
@NullMarked
package dev.cairn.chaos.nemesis;

import org.jspecify.annotations.NullMarked;
