unshimmer_add_test(network
    SOURCES models_test.cpp network_test.cpp operations_test.cpp streams_test.cpp untrained_test.cpp
    LIBRARIES unshimmer::network opencv_dnn)
unshimmer_add_test(fetch SOURCES fetch_test.cpp LIBRARIES unshimmer::fetch)
