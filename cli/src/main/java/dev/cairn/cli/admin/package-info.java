/** Commands about the cluster as a whole. */
@NullMarked
package dev.cairn.cli.admin;

import org.jspecify.annotations.NullMarked;
