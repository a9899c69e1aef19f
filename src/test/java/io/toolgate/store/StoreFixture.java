package io.toolgate.store;

import io.toolgate.store.backend.Backend;
import java.time.InstantSource;

/** Opens backends of one kind, as the replicas of one deployment would. */
public interface StoreFixture {
  /** A backend of a process of its own; those with the same namespace share their state. */
  Backend open(String namespace, InstantSource time);
}
