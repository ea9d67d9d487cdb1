/** Backups as directories of checksummed files. */
@NullMarked
package dev.cairn.cli.backup;

import org.jspecify.annotations.NullMarked;
