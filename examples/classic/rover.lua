require("behaviour_adapter")
require("samples.rover")
