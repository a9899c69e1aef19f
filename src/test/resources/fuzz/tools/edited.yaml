tools:
  - {name: get_note, inputSchema: {maxProperties: 1.5, x: null}}
