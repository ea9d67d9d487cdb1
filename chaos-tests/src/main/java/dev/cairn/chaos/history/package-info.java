/** What the clients asked and were told, in real-time order. */
@NullMarked
package dev.cairn.chaos.history;

import org.jspecify.annotations.NullMarked;
