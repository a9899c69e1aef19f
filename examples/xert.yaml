# yaml-language-server: $schema=../docs/schema/policy.schema.json
version: "1"
description: The XERT server. Reads are allowed, and uploads come from one folder with approval.
default: deny

tools:
  xert-get-*: {}
  xert-list-*: {}

  xert-download-workout:
    rate_limit: 10/minute

  # The server reads whatever file it is told to, and sends it away.
  xert-upload-fit:
    action: require_approval
    require:
      - conditions:
          - {path: args.filePath, op: path_within, value: /srv/rides}
          - {path: args.filePath, op: regex, value: '\.fit$'}
        on_deny: Only .fit files in /srv/rides can be uploaded.
    rate_limit: 20/day
    audit: values
