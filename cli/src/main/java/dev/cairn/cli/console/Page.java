package dev.cairn.cli.console;

import dev.cairn.cli.terminal.Text;
import io.netty.handler.codec.http.HttpResponseStatus;

/** An answer over HTTP. */
record Page(HttpResponseStatus status, String contentType, byte[] body) {
  static Page ok(String contentType, byte[] body) {
    return new Page(HttpResponseStatus.OK, contentType, body);
  }

  static Page text(HttpResponseStatus status, String line) {
    return new Page(status, "text/plain; charset=utf-8", Text.bytes(line + "\n"));
  }
}
