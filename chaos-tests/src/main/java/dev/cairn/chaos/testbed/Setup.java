package dev.cairn.chaos.testbed;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a testbed is made of.
 *
 * @param spare whether there is a further process, which is not started at first
 * @param preloaded whether the nodes' disks and clocks can fail, which takes a C compiler
 * @param breakage a bug to plant in the nodes, if any
 */
public record Setup(
    int nodes,
    boolean spare,
    List<String> serverFlags,
    boolean preloaded,
    @Nullable Breakage breakage) {}
