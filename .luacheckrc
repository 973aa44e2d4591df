std = "lua51"
read_globals = { "redis", "KEYS", "ARGS", "EMBEDDED" }
max_line_length = 110
