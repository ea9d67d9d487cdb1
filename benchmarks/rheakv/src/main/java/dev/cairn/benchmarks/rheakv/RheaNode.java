package dev.cairn.benchmarks.rheakv;

/** One RheaKV server, which runs until it is killed. */
public final class RheaNode {
  private RheaNode() {}

  /** Takes the addresses of all members, then its own. */
  public static void main(String[] args) throws InterruptedException {
    new RheaSetup(args[0]).openNode(args[1]);
    Thread.currentThread().join();
  }
}
