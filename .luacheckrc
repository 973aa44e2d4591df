std = "lua51"
read_globals = { "redis", "KEYS", "ARGS" }
max_line_length = 110
