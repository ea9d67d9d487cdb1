package dev.cairn.cli.terminal;

/** The program's exit codes, on which scripts depend. */
public enum Exit {
  DONE(0, "done"),
  FAILED(1, "failed"),
  BAD_INPUT(2, "usage or bad input"),
  NOT_FOUND(3, "not found"),
  CONDITION_NOT_MET(4, "condition not met"),
  UNAVAILABLE(5, "unavailable, and not applied"),
  OUTCOME_UNKNOWN(6, "outcome unknown");

  private final int code;
  private final String meaning;

  Exit(int code, String meaning) {
    this.code = code;
    this.meaning = meaning;
  }

  public int code() {
    return code;
  }

  public String meaning() {
    return meaning;
  }
}
