version: "1"
default: deny
tools:
  echo: {rate_limit: 60/minute}
  get-sum: {action: require_approval}
  get-env: {action: deny, reason: The environment may hold secrets.}
