package dev.cairn.protocol.cluster;

import dev.cairn.protocol.net.Method;
import io.protostuff.Tag;
import java.util.List;

/**
 * What the placement driver is doing and would do next.
 *
 * @param paused whether only repairs and drains are started
 * @param next what it would start now, were it not paused
 * @param obstacles why the rest of what it wants cannot be done
 */
public record Outlook(
    @Tag(1) boolean paused,
    @Tag(2) List<Work> running,
    @Tag(3) List<Work> next,
    @Tag(4) List<String> obstacles) {
  public static final Method<Method.None, Outlook> METHOD =
      Method.of(15, Method.None.class, Outlook.class);
}
