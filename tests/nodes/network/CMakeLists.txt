unshimmer_add_test(network
    SOURCES models_test.cpp network_test.cpp operations_test.cpp
    LIBRARIES unshimmer::network)
