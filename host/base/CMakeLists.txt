find_package(TBB REQUIRED)
find_package(Threads REQUIRED)
polymote_add_layer(base PUBLIC fmt::fmt PRIVATE TBB::tbb Threads::Threads)
