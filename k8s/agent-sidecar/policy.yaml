version: "1"
default: deny
tools:
  get_*: {rate_limit: 60/minute}
  list_*: {rate_limit: 60/minute}
  delete_*: {action: require_approval}
