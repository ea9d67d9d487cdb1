/** Certificates and users. */
@NullMarked
package dev.cairn.cli.security;

import org.jspecify.annotations.NullMarked;
