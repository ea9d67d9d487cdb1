/** A cluster of processes on this machine, for trying Cairn out and for testing it. */
@NullMarked
package dev.cairn.cli.demo;

import org.jspecify.annotations.NullMarked;
