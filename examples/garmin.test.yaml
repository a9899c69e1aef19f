# Run with: toolgate test examples/garmin.test.yaml
policy: garmin.yaml

tests:
  - {name: reading is allowed, tool: get_sleep_data, args: {date: "2026-01-01"}, expect: allowed}
  - {tool: count_activities, expect: allowed}
  - {tool: get_menstrual_calendar_data, expect: denied, listed: false}
  - {tool: get_pregnancy_summary, expect: denied, listed: false}
  - {name: a tool that no rule names is refused, tool: set_fit_download_dir, expect: denied, rule: /default}
  - {name: deleting says whom to ask, tool: delete_workout, expect: denied, reason: Ask your coach, listed: true}
  - {name: uploads wait for a person, tool: upload_workout, args: {workout_data: {}}, expect: held}

  - name: files stay in the export folder
    steps:
      - {tool: download_activity_file, args: {output_dir: /srv/garmin/exports/may}, expect: allowed}
      - {tool: download_activity_file, args: {output_dir: /srv/garmin/exports/../keys}, expect: denied}
      - {tool: download_activity_file, expect: denied}

  - name: weights are plausible
    steps:
      - {tool: add_weigh_in, args: {weight: 71.5, unit_key: kg}, expect: allowed}
      - {tool: add_weigh_in, args: {weight: 715, unit_key: kg}, expect: denied}
      - {tool: add_weigh_in, args: {weight: "71.5", unit_key: kg}, expect: denied}

  - name: ten downloads a minute in each session
    steps:
      - {tool: download_workout, repeat: 10, expect: allowed}
      - {tool: download_workout, expect: limited}
      - {tool: download_workout, session: another, expect: allowed}
      - wait: 61s
      - {tool: download_workout, expect: allowed}

  - name: single and bulk scheduling share one limit
    steps:
      - {tool: schedule_workout, repeat: 19, expect: allowed}
      - {tool: schedule_workouts, args: {schedules: [{}, {}, {}]}, expect: limited}
      - {tool: schedule_workouts, args: {schedules: [{}, {}]}, expect: allowed}
      - {tool: schedule_workout, expect: limited}

  - name: a new session does not lift the overall limit
    steps:
      - {tool: get_stats, repeat: 300, expect: allowed}
      - {tool: get_stats, session: another, expect: limited, rule: /all_tools/rate_limit}
