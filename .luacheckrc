std = "lua54"
max_line_length = 120
-- The host defines these for scripts, and calls the callbacks that scripts define.
read_globals = { "fx", "params" }
globals = { "setup", "tick", "init", "update", "on_hit", "on_death" }
-- A callback is given all its arguments, needed or not.
unused_args = false
