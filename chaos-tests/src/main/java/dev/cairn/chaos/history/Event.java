package dev.cairn.chaos.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * One line of a history.
 *
 * @param value text, a list of texts, or null
 * @param swapped on a completed {@code cas}, whether the value matched
 * @param micros since the start of the run, where known
 */
public record Event(
    long process,
    Type type,
    String f,
    String key,
    @Nullable Object value,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean swapped,
    long micros) {
  /** A call, or how it ended. */
  public enum Type {
    @JsonProperty("invoke")
    INVOKE,
    /** It happened. */
    @JsonProperty("ok")
    OK,
    /** It did not happen, and never will. */
    @JsonProperty("fail")
    FAIL,
    /** It may take effect at any later time, or never. */
    @JsonProperty("info")
    INFO
  }

  public Event {
    requireNonNull(type, "type is missing");
    requireNonNull(f, "f is missing");
    requireNonNull(key, "key is missing");
  }
}
