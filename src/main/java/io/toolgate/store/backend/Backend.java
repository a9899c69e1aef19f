package io.toolgate.store.backend;

import io.toolgate.approval.ApprovalStore;
import io.toolgate.block.BlockStore;
import io.toolgate.limit.BucketStore;
import io.vertx.core.Future;

/** One kind of state store. It connects or opens its files when it is first used. */
public interface Backend {
  BucketStore buckets();

  ApprovalStore approvals();

  BlockStore blocks();

  Marks marks();

  /** The secret of that name: the one already stored, or else {@code candidate}, now stored. */
  Future<byte[]> secret(String name, byte[] candidate);

  Future<Void> close();
}
