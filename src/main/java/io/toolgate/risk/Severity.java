package io.toolgate.risk;

/** The harm that one misdirected call can do. */
public enum Severity {
  LOW,
  MEDIUM,
  HIGH,
  CRITICAL
}
