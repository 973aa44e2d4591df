std = "lua51"
read_globals = { "redis", "KEYS", "ARGS", "ARGV" }
max_line_length = 110
