require("particle_adapter")
require("samples.geyser")
