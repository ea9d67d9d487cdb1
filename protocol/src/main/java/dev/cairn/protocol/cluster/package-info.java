/** What a cluster consists of, and the calls by which clients and operators ask about it. */
@NullMarked
package dev.cairn.protocol.cluster;

import org.jspecify.annotations.NullMarked;
