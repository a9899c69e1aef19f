# yaml-language-server: $schema=../docs/schema/policy.schema.json
version: "1"
description: A coaching agent on the Garmin Connect server. It reads freely and changes little.
default: deny

# Health data that a coach has no use for: not listed, not callable.
hide: ["*menstrual*", "*pregnancy*"]

all_tools:
  rate_limit: {max: 300, window: minute, scope: identity}

tools:
  get_*: {}
  count_activities: {}

  download_workout:
    rate_limit: {max: 10, window: 60}

  # This one writes to the server's disk.
  download_activity_file:
    require:
      - conditions:
          - {path: args.output_dir, op: path_within, value: /srv/garmin/exports}
        on_deny: Set output_dir to a folder in /srv/garmin/exports.

  schedule_workout:
    limits:
      - {counter: scheduled, max: 21, window: day}
  schedule_workouts:
    limits:
      # The same counter, so that the bulk tool is no way around the limit above.
      - {counter: scheduled, max: 21, window: day, increment_from: count(args.schedules)}

  add_weigh_in:
    require:
      - conditions:
          - {path: args.weight, op: gte, value: 30}
          - {path: args.weight, op: lte, value: 250}
          - {path: args.unit_key, op: eq, value: kg}
        on_deny: Give a plausible weight, with unit_key set to kg.

  upload_workout:
    action: require_approval
    approval_timeout: 10m
    audit: values

  delete_*:
    action: deny
    reason: Ask your coach.
