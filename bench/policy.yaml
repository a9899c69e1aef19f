# What every measured call passes: an argument rule, and a bucket too large to run dry.
version: "1"
default: deny
tools:
  create_refund:
    deny_if:
      - conditions: [{path: args.amount, op: gt, value: 5000}]
    rate_limit: {max: 1000000000, window: 60}
