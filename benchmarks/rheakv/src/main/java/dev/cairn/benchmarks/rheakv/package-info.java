/** RheaKV as a peer, in a module of its own because its JRaft, Netty and RocksDB are older. */
@NullMarked
package dev.cairn.benchmarks.rheakv;

import org.jspecify.annotations.NullMarked;
