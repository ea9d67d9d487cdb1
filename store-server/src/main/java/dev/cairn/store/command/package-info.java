/**
 * What each command does: plain functions of the stored state and the log, with no clock or thread.
 */
@NullMarked
package dev.cairn.store.command;

import org.jspecify.annotations.NullMarked;
