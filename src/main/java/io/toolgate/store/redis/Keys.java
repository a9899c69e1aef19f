package io.toolgate.store.redis;

/** The Redis keys of one namespace. The script {@code approvals.lua} names its own likewise. */
record Keys(String prefix) {

  static Keys of(String namespace) {
    return new Keys("toolgate:{" + namespace + "}:");
  }

  String meta() {
    return prefix + "meta";
  }

  String blocks() {
    return prefix + "blocks";
  }

  String bucketPrefix() {
    return prefix + "bucket:";
  }

  String mark(String key) {
    return prefix + "mark:" + key;
  }

  String secret(String name) {
    return prefix + "secret:" + name;
  }
}
