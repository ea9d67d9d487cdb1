package dev.cairn.pd.view;

import dev.cairn.consensus.ReplicaReport;
import dev.cairn.protocol.cluster.StoreReport;
import io.protostuff.Tag;
import java.util.List;

/** What one node says of itself, with the highest feature level that it supports. */
public record NodeReport(
    @Tag(1) List<ReplicaReport> replicas, @Tag(2) StoreReport store, @Tag(3) int level) {}
