package io.toolgate.vertx;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.EventExecutor;
import io.toolgate.fatal.Fatal;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.impl.ContextInternal;
import io.vertx.core.impl.VertxInternal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Makes contexts, and binds work to a context other than the current one. */
public final class Contexts {
  private Contexts() {}

  /** A context that belongs to no verticle, so that its timers and sockets end with none. */
  public static Context create(Vertx vertx) {
    return ((VertxInternal) vertx).createEventLoopContext();
  }

  public static Context create(Vertx vertx, EventLoop loop) {
    return ((VertxInternal) vertx)
        .createEventLoopContext(loop, null, Contexts.class.getClassLoader());
  }

  /** Every HTTP request has a context of its own. This is the lasting one behind it. */
  public static Context lasting(Context context) {
    return ((ContextInternal) context).unwrap();
  }

  public static EventLoop eventLoop(Context context) {
    return ((ContextInternal) context).nettyEventLoop();
  }

  /** Netty would keep what the task throws in a future that nobody reads. */
  public static void schedule(EventLoop loop, long delayMillis, Runnable task) {
    loop.schedule(task, delayMillis, TimeUnit.MILLISECONDS)
        .addListener(
            done -> {
              if (!done.isSuccess() && !done.isCancelled()) {
                Fatal.uncaught(done.cause());
              }
            });
  }

  /** Every loop, with the one that accepts connections. */
  public static List<EventExecutor> eventLoops(Vertx vertx) {
    List<EventExecutor> loops = new ArrayList<>();
    ((VertxInternal) vertx).getEventLoopGroup().forEach(loops::add);
    ((VertxInternal) vertx).getAcceptorEventLoopGroup().forEach(loops::add);
    return loops;
  }

  /** A promise whose handlers run on the context, whichever thread completes it. */
  public static <T> Promise<T> promise(Context context) {
    return ((ContextInternal) context).promise();
  }

  /** A promise whose handlers run on the current context, if there is one. */
  public static <T> Promise<T> promiseForCaller() {
    Context caller = Vertx.currentContext();
    return caller == null ? Promise.promise() : promise(caller);
  }

  /** Runs the action on the context: at once if this is its thread, and otherwise soon. */
  public static void emit(Context context, Handler<Void> action) {
    ((ContextInternal) context).emit(action);
  }

  /** Makes the context current while the action runs. This must be its thread. */
  public static <T> void dispatch(Context context, T event, Handler<T> action) {
    ((ContextInternal) context).dispatch(event, action);
  }

  public static void dispatch(Context context, Runnable action) {
    ((ContextInternal) context).dispatch(action);
  }
}
