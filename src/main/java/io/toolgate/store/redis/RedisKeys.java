package io.toolgate.store.redis;

/**
 * The Redis keys of one namespace. The braces put them all in one slot of a cluster. The script
 * {@code approvals.lua} names its keys likewise.
 */
record RedisKeys(String prefix) {

  static RedisKeys of(String namespace) {
    return new RedisKeys("toolgate:{" + namespace + "}:");
  }

  String meta() {
    return prefix + "meta";
  }

  String lapses() {
    return prefix + "lapses";
  }

  String blocks() {
    return prefix + "blocks";
  }

  String people() {
    return prefix + "people";
  }

  String peopleSeen() {
    return prefix + "people:seen";
  }

  String exceptions() {
    return prefix + "exceptions";
  }

  String taints() {
    return prefix + "taints";
  }

  String tainted() {
    return prefix + "tainted";
  }

  String logins() {
    return prefix + "logins";
  }

  String outbox() {
    return prefix + "outbox";
  }

  String recent() {
    return prefix + "recent";
  }

  String recentGap() {
    return prefix + "recent:gap";
  }

  String recentSender(String id) {
    return prefix + "recent:from:" + id;
  }

  String bucketPrefix() {
    return prefix + "bucket:";
  }

  String approvals() {
    return prefix + "approvals";
  }

  String pending() {
    return prefix + "pending";
  }

  String approval(String id) {
    return prefix + "approval:" + id;
  }

  String call(String digest) {
    return prefix + "call:" + digest;
  }

  String pendingOf(String identity) {
    return prefix + "pending:" + identity;
  }

  String openOf(String identity) {
    return prefix + "open:" + identity;
  }

  String mark(String key) {
    return prefix + "mark:" + key;
  }

  String secret(String name) {
    return prefix + "secret:" + name;
  }
}
