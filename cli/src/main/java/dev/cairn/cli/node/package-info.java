/** One running node: the only place where the roles are wired together. */
@NullMarked
package dev.cairn.cli.node;

import org.jspecify.annotations.NullMarked;
