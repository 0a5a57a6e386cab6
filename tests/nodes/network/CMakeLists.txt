unshimmer_add_test(network
    SOURCES fetch_test.cpp models_test.cpp network_test.cpp operations_test.cpp untrained_test.cpp
    LIBRARIES unshimmer::network unshimmer::fetch)
