"""These checks need more time, or more servers, than the tests have."""
