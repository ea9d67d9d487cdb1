package dev.cairn.cli.console;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;

/** One HTTP connection, which takes one request at a time. Owned by its event loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
final class Exchange extends SimpleChannelInboundHandler<HttpRequest> {
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

  private final BiFunction<HttpRequest, Channel, CompletableFuture<Page>> pages;
  private boolean answering;

  Exchange(BiFunction<HttpRequest, Channel, CompletableFuture<Page>> pages) {
    this.pages = pages;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, HttpRequest request) {
    if (answering || request.decoderResult().isFailure()) {
      context.close();
      return;
    }
    answering = true;
    boolean keepAlive = HttpUtil.isKeepAlive(request);
    pages
        .apply(request, context.channel())
        .thenAcceptAsync(
            page -> {
              FullHttpResponse response = response(page);
              HttpUtil.setKeepAlive(response, keepAlive);
              context
                  .writeAndFlush(response)
                  .addListener(_ -> {
                    answering = false;
                    if (!keepAlive) {
                      context.close();
                    }
                  });
            },
            context.executor());
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    context.close();
  }

  private static FullHttpResponse response(Page page) {
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1, page.status(), Unpooled.wrappedBuffer(page.body()));
    response
        .headers()
        .set(HttpHeaderNames.CONTENT_TYPE, page.contentType())
        .set(HttpHeaderNames.CONTENT_LENGTH, page.body().length)
        .set(HttpHeaderNames.CACHE_CONTROL, "no-store")
        .set(HttpHeaderNames.CONTENT_SECURITY_POLICY, POLICY)
        .set("x-content-type-options", "nosniff");
    if (page.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
      response
          .headers()
          .set(HttpHeaderNames.WWW_AUTHENTICATE, "Basic realm=\"Cairn\", charset=\"UTF-8\"");
    }
    return response;
  }
}
