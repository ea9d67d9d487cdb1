package dev.cairn.chaos.testbed;

/** The cluster did not get to a state that it should reach by itself. */
public final class Overdue extends RuntimeException {
  public Overdue(String message) {
    super(message);
  }
}
