package io.toolgate.admin;

import io.quarkus.runtime.QuarkusBindException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.channels.UnresolvedAddressException;
import org.jspecify.annotations.Nullable;

/** A failure to start, in one line that names the address and the flag that changes it. */
final class StartFailure extends RuntimeException {
  private StartFailure(String message) {
    super(message);
  }

  static StartFailure of(Throwable failure, @Nullable InetSocketAddress admin) {
    if (failure instanceof StartFailure explained) {
      return explained;
    }
    Throwable root = rootOf(failure);
    if (admin != null && isAboutAnAddress(root)) {
      return cannotListen(admin, "--admin-listen", root);
    }
    return new StartFailure("cannot start: " + root);
  }

  static StartFailure cannotListen(InetSocketAddress address, String flag, Throwable failure) {
    return new StartFailure(
        "cannot listen on %s:%d: %s; choose another address with %s"
            .formatted(address.getHostString(), address.getPort(), reason(rootOf(failure)), flag));
  }

  private static boolean isAboutAnAddress(Throwable root) {
    return root instanceof QuarkusBindException
        || root instanceof SocketException
        || isUnknownHost(root);
  }

  private static boolean isUnknownHost(Throwable root) {
    return root instanceof UnknownHostException || root instanceof UnresolvedAddressException;
  }

  private static String reason(Throwable root) {
    if (root instanceof QuarkusBindException) {
      // Quarkus says "Port already bound: 9000: " before every cause, also a missing permission.
      return String.valueOf(root.getMessage()).replaceFirst(".*: ", "");
    }
    return isUnknownHost(root) ? "no such host" : String.valueOf(root.getMessage());
  }

  private static Throwable rootOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null || isUnknownHost(failure) ? failure : rootOf(cause);
  }
}
