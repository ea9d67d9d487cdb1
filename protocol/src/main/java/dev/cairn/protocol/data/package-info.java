/**
 * Reads and writes as they travel: commands, results and their batches. Constructors check limits,
 * so whatever decodes is safe to log and apply.
 */
@NullMarked
package dev.cairn.protocol.data;

import org.jspecify.annotations.NullMarked;
