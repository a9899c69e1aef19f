package io.toolgate.admin;

import java.util.List;

/** The running parts that the admin port shows. Its methods are called on event loops. */
public interface AdminBackend {
  /** Why this process should get no traffic now, as short phrases; empty when it is ready. */
  List<String> reasonsNotReady();
}
