find_package(TBB REQUIRED)
polymote_add_layer(base PUBLIC fmt::fmt PRIVATE TBB::tbb)
