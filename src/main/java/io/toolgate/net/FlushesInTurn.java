package io.toolgate.net;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import java.util.concurrent.RejectedExecutionException;

/**
 * Puts a flush behind the event loop's pending work, so that the system calls of many sockets come
 * in a row and wake their peer once. Nothing waits for more traffic. Netty's
 * FlushConsolidationHandler would do the same, at the price of a promise for each flush.
 */
public final class FlushesInTurn extends ChannelOutboundHandlerAdapter {
  private boolean due;

  @Override
  public void flush(ChannelHandlerContext context) {
    if (!due) {
      due = true;
      try {
        context.executor().execute(() -> flushIfDue(context));
      } catch (RejectedExecutionException stopping) {
        flushIfDue(context);
      }
    }
  }

  @Override
  public void close(ChannelHandlerContext context, ChannelPromise promise) throws Exception {
    flushIfDue(context);
    super.close(context, promise);
  }

  private void flushIfDue(ChannelHandlerContext context) {
    if (due) {
      due = false;
      context.flush();
    }
  }
}
