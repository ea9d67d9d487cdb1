package dev.cairn.cli.server;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.FilterReply;

/**
 * Keeps out of the log what JRaft calls an error when a new leader hands over at once, as in any
 * orderly stop.
 */
public final class Quiet extends Filter<ILoggingEvent> {
  @Override
  public FilterReply decide(ILoggingEvent event) {
    return event
            .getFormattedMessage()
            .matches("Fail to run ConfigurationChangeDone.*Leader stepped down.*")
        ? FilterReply.DENY
        : FilterReply.NEUTRAL;
  }
}
